! A matrix product, column by column.
! schedules: static
program product
  use advisor_annotate
  implicit none
  integer, parameter :: n = 1000
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: j
  integer(8) :: t0, t1, rate

  allocate (a(n, n), b(n, n), c(n, n))
  call random_number(a)
  call random_number(b)
  c = 0
  call system_clock(t0, rate)
  call annotate_site_begin("work")
  !$omp parallel do schedule(runtime)
  do j = 1, n
    call annotate_iteration_task("column")
    call multiply(n, a, b(:, j), c(:, j))
  end do
  call annotate_site_end()
  call system_clock(t1)
  print *, 'checksum', sum(c)
  print *, real(t1 - t0, 8) / rate
end program

subroutine multiply(n, a, x, y)
  implicit none
  integer :: n, i, k
  real(8) :: a(n, n), x(n), y(n)
  do k = 1, n
    do i = 1, n
      y(i) = y(i) + a(i, k) * x(k)
    end do
  end do
end subroutine
