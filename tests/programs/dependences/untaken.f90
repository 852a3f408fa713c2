! As untaken.c, for Fortran.
module untaken
  use advisor_annotate
  implicit none
  integer, parameter :: n = 60
  real(8) :: a(n) = 0, b(n) = 0, limit = 100
contains
  subroutine show(extra)
    real(8), intent(in) :: extra
    integer :: i
    print *, sum((a + 3 * b) * [(i, i = 1, n)]), extra
    a = [(mod(i * 37 + 11, 23) - 7, i = 1, n)]
    b = 0
  end subroutine

  integer function ticket()
    integer :: next = 0
    next = next + 1
    ticket = next
  end function

  ! expect host_variable refused "never ran, and it uses k"
  subroutine host_variable
    integer :: i
    integer :: k
    k = 0
    call annotate_site_begin('host_variable')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) call note
    end do
    call annotate_site_end
    call show(dble(k))
  contains
    subroutine note
      k = k + 1
      b(k) = 1
    end subroutine
  end subroutine

  ! expect host_index refused "would not reach store"
  subroutine host_index
    integer :: i
    call annotate_site_begin('host_index')
    do i = 1, n
      call annotate_iteration_task('task')
      call store
    end do
    call annotate_site_end
    call show(0d0)
  contains
    subroutine store
      b(i) = a(i)
    end subroutine
  end subroutine

  ! expect untaken_host_index refused "would not reach store"
  subroutine untaken_host_index
    integer :: i
    call annotate_site_begin('untaken_host_index')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) call store
    end do
    call annotate_site_end
    call show(0d0)
  contains
    subroutine store
      b(i) = a(i)
    end subroutine
  end subroutine

  ! expect initialised refused "never ran"
  subroutine initialised
    integer :: i
    call annotate_site_begin('initialised')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) b(i) = ticket()
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect random refused "never ran"
  subroutine random
    integer :: i
    call random_init(.true., .true.)
    call annotate_site_begin('random')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) call random_number(b(i))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect internal_file either "never ran"
  subroutine internal_file
    integer :: i
    character(8) :: text
    call annotate_site_begin('internal_file')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) then
        write (text, '(i8)') i
        read (text, *) b(i)
      end if
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  logical function is_above(x, bound)
    real(8), intent(in) :: x, bound
    is_above = x > bound
  end function

  ! expect test_that_calls refused "never ran"
  subroutine test_that_calls
    integer :: i
    character(8) :: text
    text = ' '
    call annotate_site_begin('test_that_calls')
    do i = 1, n
      call annotate_iteration_task('task')
      write (text(1:4), '(i4)') i
      if (is_above(a(i), limit)) write (text(5:8), '(i4)') i
      b(i) = ichar(text(4:4)) + ichar(text(8:8))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect both_called threaded
  subroutine both_called
    integer :: i
    call annotate_site_begin('both_called')
    do i = 1, n
      call annotate_iteration_task('task')
      if (is_above(a(i), 0d0)) call halve(n + 1 - i / 1)
    end do
    call annotate_site_end
    call show(0d0)
  contains
    subroutine halve(k)
      integer, intent(in) :: k
      b(k) = a(k) / 2
    end subroutine
  end subroutine

  ! expect allocated_once refused "work"
  subroutine allocated_once
    integer :: i
    real(8), allocatable :: work(:)
    call annotate_site_begin('allocated_once')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) then
        if (.not. allocated(work)) work = [a(i)]
        b(i) = work(1)
      end if
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect grows refused "found"
  subroutine grows
    integer :: i
    integer, allocatable :: found(:)
    found = [0]
    call annotate_site_begin('grows')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) found = [found, i]
    end do
    call annotate_site_end
    call show(dble(found(size(found))))
  end subroutine

  ! expect allocated_scratch threaded
  subroutine allocated_scratch
    integer :: i
    real(8), allocatable :: work(:)
    allocate (work(3))
    call annotate_site_begin('allocated_scratch')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) then
        work(:) = a(i)
        b(i) = sum(work)
      end if
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect masked refused "work"
  subroutine masked
    integer :: i
    real(8) :: work(2)
    work = 0
    call annotate_site_begin('masked')
    do i = 1, n
      call annotate_iteration_task('task')
      where ([0d0, a(i)] <= limit) work = i
      b(i) = sum(work)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect pointed_at refused "through a pointer"
  subroutine pointed_at
    integer :: i
    real(8), target :: t
    real(8), pointer :: p
    p => t
    call annotate_site_begin('pointed_at')
    do i = 1, n
      call annotate_iteration_task('task')
      t = a(i)
      if (a(i) > limit) p = 0
      b(i) = t
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect associated_name refused "never ran, and it uses t"
  subroutine associated_name
    integer :: i
    real(8) :: t
    t = 0
    call annotate_site_begin('associated_name')
    do i = 1, n
      call annotate_iteration_task('task')
      associate (u => t)
        if (a(i) > limit) u = u + 1
        b(i) = u
      end associate
    end do
    call annotate_site_end
    call show(t)
  end subroutine

  ! expect implied_index threaded
  subroutine implied_index
    integer :: i
    integer :: k
    call annotate_site_begin('implied_index')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = sum([(a(k), k = 1, i)])
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect optional_guard threaded "if("
  subroutine optional_guard(level)
    integer :: i
    integer, optional :: level
    call annotate_site_begin('optional_guard')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = a(i)
      if (present(level)) then
        if (level > 0) print *, i
      end if
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect section_overlap refused "never ran"
  subroutine section_overlap
    integer :: i
    call annotate_site_begin('section_overlap')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = i
      if (a(i) > limit) b(max(i - 1, 1):i) = 0
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine
end module

program main
  use untaken
  if (command_argument_count() > 0) limit = 3
  call show(0d0)
  call host_variable
  call host_index
  call untaken_host_index
  call initialised
  call random
  call internal_file
  call test_that_calls
  call both_called
  call allocated_once
  call grows
  call allocated_scratch
  call masked
  call pointed_at
  call associated_name
  call implied_index
  call optional_guard
  call section_overlap
  if (limit < 9) call optional_guard(1)
end program
