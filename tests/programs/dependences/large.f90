! As large.c. The locals of `smooth` and `table` are static only until -fopenmp moves them to the stack.
program large
  implicit none
  real(8), allocatable :: coupling(:, :)
  real(8) :: b(20)
  real(8), external :: smooth
  integer :: n, i
  n = 4 + 400 * command_argument_count()
  allocate (coupling(n, n), source=1d0)
  call build(n, coupling)
  ! expect callee_local threaded
  call annotate_site_begin('callee_local')
  do i = 1, 20
    call annotate_iteration_task('task')
    b(i) = smooth(i, n)
  end do
  call annotate_site_end
  call table(n)
  print *, sum(coupling), coupling(2, 2), sum(b)
end program

! expect pairs threaded
subroutine build(n, coupling)
  integer :: n, i, j
  real(8) :: coupling(n, n)
  call annotate_site_begin('pairs')
  do i = 1, n
    call annotate_iteration_task('task')
    do j = 1, i - 1
      coupling(j, i) = coupling(j, i) - 1
      coupling(j, j) = coupling(j, j) + i
    end do
  end do
  call annotate_site_end
end subroutine

real(8) function smooth(i, n)
  integer :: i, n, k
  real(8) :: work(200000)
  do k = 1, n
    work(k) = i + k
  end do
  smooth = sum(work(:n))
end function

subroutine table(n)
  integer :: n
  real(8) :: values(200000)
  values(:n) = n
  print *, values(:2), sum(values(:n))
end subroutine
