! A five-point stencil on two grids of 128 MB.
! schedules: static
program jacobi
  use advisor_annotate
  implicit none
  integer, parameter :: n = 4000
  real(8), allocatable :: u(:, :, :)
  integer :: i, j, sweep, old, new
  integer(8) :: t0, t1, rate

  allocate (u(n, n, 0:1))
  u = 1
  call system_clock(t0, rate)
  do sweep = 1, 16
    old = mod(sweep, 2)
    new = 1 - old
    call annotate_site_begin("work")
    !$omp parallel do schedule(runtime) private(i)
    do j = 2, n - 1
      call annotate_iteration_task("column")
      do i = 2, n - 1
        u(i, j, new) = (u(i - 1, j, old) + u(i + 1, j, old) + u(i, j - 1, old) + u(i, j + 1, old)) / 4
      end do
    end do
    call annotate_site_end()
  end do
  call system_clock(t1)
  print *, 'checksum', sum(u)
  print *, real(t1 - t0, 8) / rate
end program
