! As unseen.c, for modern Fortran.
module unseen
  use advisor_annotate
  implicit none
  integer, parameter :: n = 60
  real(8) :: a(n) = 0, b(n) = 0, limit = 100, stage
  logical :: debug = .false.
contains
  subroutine show(extra)
    real(8), intent(in) :: extra
    integer :: i
    print *, sum((a + 3 * b) * [(i, i = 1, n)]), extra
    a = [(mod(i * 37 + 11, 23) - 7, i = 1, n)]
    b = 0
  end subroutine

  ! expect untaken needs-clauses clipped=reduction:+ t=private work=private
  subroutine untaken
    integer :: i, clipped
    real(8) :: t, work(3)
    clipped = 0
    call annotate_site_begin('untaken')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) then
        t = 2 * a(i)
        work = t
        b(i) = sum(work)
        clipped = clipped + 1
      end if
    end do
    call annotate_site_end
    call show(dble(clipped))
  end subroutine

  real(8) function staged(x)
    real(8), intent(in) :: x
    stage = 2 * x
    staged = stage + 1
  end function

  ! expect untaken_callee threaded
  ! expect untaken_chain refused "check an input that reaches unseen.f90:"
  ! expect debug_switch threaded "if(.not. (debug))"
  ! expect error_branch independent
  subroutine branches
    integer :: i
    call annotate_site_begin('untaken_callee')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) b(i) = staged(a(i))
    end do
    call annotate_site_end
    call annotate_site_begin('untaken_chain')
    do i = 2, n
      call annotate_iteration_task('task')
      if (a(i) > limit) b(i) = b(i - 1) + 1
    end do
    call annotate_site_end
    call annotate_site_begin('debug_switch')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = b(i) + 1
      if (debug) print *, i, b(i)
    end do
    call annotate_site_end
    call annotate_site_begin('error_branch')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > 1000) then
        write (*, *) 'bad value at', i
        stop 1
      end if
      b(i) = b(i) * 2
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect absent refused "may be absent"
  subroutine absent(last)
    real(8), optional :: last
    integer :: i
    call annotate_site_begin('absent')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = i
      if (present(last)) last = i
    end do
    call annotate_site_end
  end subroutine

  ! expect named_max either "hides the intrinsic"
  subroutine named_max
    integer :: i, max
    real(8) :: top
    max = n
    top = -100
    call annotate_site_begin('named_max')
    do i = 1, max
      call annotate_iteration_task('task')
      if (a(i) > top) top = a(i)
    end do
    call annotate_site_end
    call show(top)
  end subroutine

  ! expect no_trips threaded "lastprivate(i)"
  subroutine no_trips
    integer :: i
    i = -7
    call annotate_site_begin('no_trips')
    do i = 5, merge(0, n, debug)
      call annotate_iteration_task('task')
      b(i) = i
    end do
    call annotate_site_end
    call show(dble(i))
  end subroutine

  ! expect simd threaded "parallel do simd"
  subroutine simd
    integer :: i
    call annotate_site_begin('simd')
    !$omp simd
    do i = 1, &
           n
      call annotate_iteration_task('task')
      b(i) = a(i)
    end do
    !$omp end simd
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect returns refused "can leave the loop early"
  subroutine returns
    integer :: i
    call annotate_site_begin('returns')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) return
      b(i) = 1
    end do
    call annotate_site_end
  end subroutine
end module

program main
  use unseen
  real(8) :: last
  debug = command_argument_count() > 0
  if (debug) limit = 3
  call show(0d0)
  call untaken
  call branches
  call absent(last)
  if (debug) call absent
  call show(last)
  call named_max
  call no_trips
  call simd
  call returns
  call show(0d0)
end program
