! As indirect.c, for Fortran. Names that are not declared are meant to be so.
module indirect
  use advisor_annotate
  integer, parameter :: n = 60
  real(8) :: a(n) = 0, b(n) = 0, limit = 100, total = 0
  logical :: is_other = .false.

  type plain
  contains
    procedure :: of => plain_of
  end type

  type, extends(plain) :: counting
    integer :: calls = 0
  contains
    procedure :: of => counting_of
  end type
contains
  subroutine show(extra)
    real(8), intent(in) :: extra
    print *, sum((a + 3 * b) * [(i, i = 1, n)]), extra
    a = [(mod(i * 37 + 11, 23) - 7, i = 1, n)]
    b = 0
  end subroutine

  integer function plain_of(self)
    class(plain) :: self
    plain_of = 1
  end function

  integer function counting_of(self)
    class(counting) :: self
    self%calls = self%calls + 1
    counting_of = self%calls
  end function

  subroutine doubles(x)
    real(8) :: x
    x = 2 * x
  end subroutine

  subroutine sums(x)
    real(8) :: x
    total = total + x
    x = total
  end subroutine

  subroutine fill(level, x, work)
    real(8) :: x, work(4, *)
    work(1:3, level) = x
  end subroutine

  subroutine aliased(i)
    real(8) :: large(1000, 1500), first
    equivalence (large, first)
    large(1, i) = i
    b(i) = large(1, i)
  end subroutine

  ! expect dummy_procedure refused "never ran, and it uses total"
  subroutine dummy_procedure(action)
    external action
    call annotate_site_begin('dummy_procedure')
    do i = 1, n
      call annotate_iteration_task('task')
      call action(a(i))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect overridden refused "never ran"
  subroutine overridden
    class(plain), allocatable :: object
    if (is_other) allocate (counting :: object)
    if (.not. is_other) allocate (plain :: object)
    call annotate_site_begin('overridden')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = object%of()
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect string_case refused "never ran"
  subroutine string_case
    character(8) :: mode
    mode = merge('chain', 'plain', is_other)
    call annotate_site_begin('string_case')
    do i = 2, n
      call annotate_iteration_task('task')
      select case (mode)
      case ('plain', 'flat')
        b(i) = i
      case default
        b(i) = b(i - 1) + 1
      end select
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect merged refused "never ran"
  subroutine merged
    call annotate_site_begin('merged')
    do i = 2, n
      call annotate_iteration_task('task')
      b(i) = merge(b(i - 1), 1d0, a(i) > limit) + 1
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect one_line refused "never ran"
  subroutine one_line
    call annotate_site_begin('one_line')
    do i = 2, n
      call annotate_iteration_task('task')
      b(i) = 1; if (a(i) > limit) b(i) = b(i - 1) + 1
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect one_iteration threaded
  subroutine one_iteration
    kept = 0
    call annotate_site_begin('one_iteration')
    do i = 1, n
      call annotate_iteration_task('task')
      if (i == 5) kept = i
    end do
    call annotate_site_end
    call show(dble(kept))
  end subroutine

  ! expect unallocated threaded
  subroutine unallocated
    integer, allocatable :: counts(:)
    if (.not. is_other) allocate (counts(0:2), source=0)
    call annotate_site_begin('unallocated')
    do i = 1, n
      call annotate_iteration_task('task')
      if (allocated(counts)) counts(mod(i, 3)) = counts(mod(i, 3)) + 1
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect undeclared threaded "lastprivate(i, x)"
  subroutine undeclared(last)
    real(8) :: work(-1:last)
    lbound = 1
    call annotate_site_begin('undeclared')
    do i = 1, last
      call annotate_iteration_task('task')
      work = i
      x = work(-1)
      b(i) = work(last) + lbound
    end do
    call annotate_site_end
    call show(dble(i) + merge(x, 0.0, last > 0))
  end subroutine

  ! expect strided threaded "lastprivate(i)"
  subroutine strided(last, jump)
    call annotate_site_begin('strided')
    do i = 2, last, jump
      call annotate_iteration_task('task')
      b(i) = a(i)
    end do
    call annotate_site_end
    call show(dble(i))
  end subroutine

  ! expect padded threaded "lastprivate(work)"
  subroutine padded(levels, work)
    real(8) :: work(4, levels)
    call annotate_site_begin('padded')
    do i = 1, n
      call annotate_iteration_task('task')
      do level = 1, levels
        call fill(level, a(i), work)
      end do
      b(i) = work(1, levels)
    end do
    call annotate_site_end
    call show(sum(work))
  end subroutine

  ! expect strings refused "text"
  subroutine strings(length)
    character(length) :: text(2)
    call annotate_site_begin('strings')
    do i = 1, n
      call annotate_iteration_task('task')
      text = repeat('x', i)
      b(i) = len_trim(text(2))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect large_local refused "large"
  subroutine large_local
    call annotate_site_begin('large_local')
    do i = 1, n
      call annotate_iteration_task('task')
      call aliased(i)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine
end module

program main
  use indirect
  real(8) :: work(4, 2) = 1
  is_other = command_argument_count() > 0
  if (is_other) limit = 3
  call show(0d0)
  call dummy_procedure(doubles)
  if (is_other) call dummy_procedure(sums)
  call overridden
  call string_case
  call merged
  call one_line
  call one_iteration
  call unallocated
  call undeclared(merge(0, n, is_other))
  call strided(merge(1, n, is_other), 3)
  call padded(2, work)
  call strings(n)
  call large_local
end program
