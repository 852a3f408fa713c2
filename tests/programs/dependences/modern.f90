! Modern Fortran. score.py says what an `expect` line means.
module cases
  use advisor_annotate
  use callees
  implicit none
  integer, parameter :: n = 60
  real(8) :: a(n) = 0, b(n) = 0
contains
  subroutine show(extra)
    real(8), intent(in) :: extra
    integer :: i
    print *, sum((a + 3 * b) * [(i, i = 1, n)]), extra
    a = [(mod(i * 37 + 11, 23) - 7, i = 1, n)]
    b = 0
  end subroutine

  ! expect nest independent
  subroutine nest
    integer :: i
    integer :: j
    call annotate_site_begin('nest')
    do i = 1, n
      call annotate_iteration_task('task')
      do j = 1, i
        b(i) = b(i) + a(j)
      end do
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect stride independent
  subroutine stride
    integer :: i
    call annotate_site_begin('stride')
    do i = n - 1, 1, -2
      call annotate_iteration_task('task')
      a(i) = a(i + 1)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect sections independent
  subroutine sections
    integer :: i
    real(8) :: g(4, n)
    g = 1
    call annotate_site_begin('sections')
    do i = 1, n
      call annotate_iteration_task('task')
      g(2:4, i) = g(1:3, i) + a(i)
      b(i) = sum(g(:, i)) + maxval(g(:, i))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect own_block independent
  subroutine own_block
    integer :: i
    call annotate_site_begin('own_block')
    do i = 1, n
      call annotate_iteration_task('task')
      block
        real(8) :: t
        t = a(i)
        b(i) = t * t
      end block
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect cycling independent
  subroutine cycling
    integer :: i
    call annotate_site_begin('cycling')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) < 0) cycle
      b(i) = twice(a(i) + 1)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect automatic independent
  subroutine automatic
    integer :: i
    call annotate_site_begin('automatic')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = with_automatic(i)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect large_local independent
  subroutine large_local
    integer :: i
    call annotate_site_begin('large_local')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = with_large(a(i))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect inner_kept needs-clauses j=lastprivate
  subroutine inner_kept
    integer :: i
    integer :: j
    call annotate_site_begin('inner_kept')
    do i = 1, n
      call annotate_iteration_task('task')
      do j = 1, i
        b(i) = b(i) + 1
      end do
    end do
    call annotate_site_end
    call show(dble(j))
  end subroutine

  ! expect counted_while needs-clauses k=private
  subroutine counted_while
    integer :: i
    integer :: k
    call annotate_site_begin('counted_while')
    do i = 1, n
      call annotate_iteration_task('task')
      k = 0
      do while (k < i)
        k = k + 2
      end do
      b(i) = k
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect total needs-clauses s=reduction:+
  subroutine total
    integer :: i
    real(8) :: s
    s = 0
    call annotate_site_begin('total')
    do i = 1, n
      call annotate_iteration_task('task')
      s = s + twice(a(i)) - sum(a(1:i))
    end do
    call annotate_site_end
    call show(s)
  end subroutine

  ! expect extremes needs-clauses high=reduction:max low=reduction:min
  subroutine extremes
    integer :: i
    real(8) :: high
    integer :: low
    high = -99
    low = 99
    call annotate_site_begin('extremes')
    do i = 1, n
      call annotate_iteration_task('task')
      high = max(high, abs(a(i)), 2d0)
      low = min(int(a(i)), low)
    end do
    call annotate_site_end
    call show(high + low)
  end subroutine

  ! expect compared needs-clauses high=reduction:max
  subroutine compared
    integer :: i
    real :: high
    high = -99
    call annotate_site_begin('compared')
    do i = 1, n
      call annotate_iteration_task('task')
      if (real(a(i)) > high) high = real(a(i))
    end do
    call annotate_site_end
    call show(dble(high))
  end subroutine

  ! expect logicals needs-clauses every=reduction:.and. some=reduction:.or.
  subroutine logicals
    integer :: i
    logical :: every, some
    every = .true.
    some = .false.
    call annotate_site_begin('logicals')
    do i = 1, n
      call annotate_iteration_task('task')
      every = every .and. a(i) < 14
      some = some .or. a(i) > 14
    end do
    call annotate_site_end
    call show(merge(1d0, 0d0, every) + merge(2d0, 0d0, some))
  end subroutine

  ! expect masks needs-clauses m=reduction:ior
  subroutine masks
    integer :: i
    integer :: m
    m = 0
    call annotate_site_begin('masks')
    do i = 1, n
      call annotate_iteration_task('task')
      m = ior(m, ishft(1, mod(i, 9)))
    end do
    call annotate_site_end
    call show(dble(m))
  end subroutine

  ! expect complex_sum needs-clauses z=reduction:+
  subroutine complex_sum
    integer :: i
    complex(8) :: z
    z = 0
    call annotate_site_begin('complex_sum')
    do i = 1, n
      call annotate_iteration_task('task')
      z = z + cmplx(a(i), 1, 8)
    end do
    call annotate_site_end
    call show(real(z) + aimag(z))
  end subroutine

  ! expect array_sum needs-clauses v=reduction:+
  subroutine array_sum
    integer :: i
    real(8) :: v(3)
    v = 0
    call annotate_site_begin('array_sum')
    do i = 1, n
      call annotate_iteration_task('task')
      v = v + a(i)
    end do
    call annotate_site_end
    call show(v(2))
  end subroutine

  ! expect allocated_sum needs-clauses h=reduction:+
  subroutine allocated_sum
    integer :: i
    integer, allocatable :: h(:)
    allocate (h(0:6))
    h = 0
    call annotate_site_begin('allocated_sum')
    do i = 1, n
      call annotate_iteration_task('task')
      h(mod(i, 7)) = h(mod(i, 7)) + i
    end do
    call annotate_site_end
    call show(dble(h(3)))
  end subroutine

  ! expect allocated_work needs-clauses w=private
  subroutine allocated_work
    integer :: i
    real(8), allocatable :: w(:)
    allocate (w(5))
    call annotate_site_begin('allocated_work')
    do i = 1, n
      call annotate_iteration_task('task')
      w(:) = a(i)
      b(i) = w(1) + w(5)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect passed_work needs-clauses w=private
  subroutine passed_work
    integer :: i
    real(8) :: w(4)
    call annotate_site_begin('passed_work')
    do i = 1, n
      call annotate_iteration_task('task')
      call fill(w, a(i))
      b(i) = w(4)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect in_module needs-clauses staged=threadprivate
  subroutine in_module
    integer :: i
    call annotate_site_begin('in_module')
    do i = 1, n
      call annotate_iteration_task('task')
      staged = a(i)
      b(i) = use_staged()
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect module_allocated needs-clauses pad=threadprivate
  subroutine module_allocated
    integer :: i
    allocate (pad(3))
    call annotate_site_begin('module_allocated')
    do i = 1, n
      call annotate_iteration_task('task')
      pad(:) = a(i)
      b(i) = use_pad()
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect saved_work needs-clauses buffer=threadprivate
  subroutine saved_work
    integer :: i
    call annotate_site_begin('saved_work')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = with_saved(a(i))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect recurrence dependent a=carried
  subroutine recurrence
    integer :: i
    call annotate_site_begin('recurrence')
    do i = 1, n - 1
      call annotate_iteration_task('task')
      a(i + 1) = a(i) / 2 + 1
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect allocated_flow dependent w=carried
  subroutine allocated_flow
    integer :: i
    real(8), allocatable :: w(:)
    allocate (w(0:n))
    w = 1
    call annotate_site_begin('allocated_flow')
    do i = 1, n
      call annotate_iteration_task('task')
      w(i) = w(i - 1) + 1
    end do
    call annotate_site_end
    call show(w(n))
  end subroutine

  ! expect pointer_work needs-clauses p=lastprivate
  subroutine pointer_work
    integer :: i
    real(8), pointer :: p(:)
    allocate (p(2))
    call annotate_site_begin('pointer_work')
    do i = 1, n
      call annotate_iteration_task('task')
      p = a(i)
      b(i) = p(2)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect leaving dependent the_loop's_end=carried
  subroutine leaving
    integer :: i
    call annotate_site_begin('leaving')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > 14) exit
      b(i) = 1
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect passed_sum dependent s=carried
  subroutine passed_sum
    integer :: i
    real(8) :: s
    s = 0
    call annotate_site_begin('passed_sum')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = twice(s + 1)
      s = s + a(i)
    end do
    call annotate_site_end
    call show(s)
  end subroutine

  ! expect complex_mix dependent z=carried
  subroutine complex_mix
    integer :: i
    complex(8) :: z
    z = 1
    call annotate_site_begin('complex_mix')
    do i = 1, n
      call annotate_iteration_task('task')
      z = z * cmplx(0, 1, 8) + 1
    end do
    call annotate_site_end
    call show(real(z))
  end subroutine

  ! expect drawing dependent *
  subroutine drawing
    integer :: i
    real(8) :: r
    call annotate_site_begin('drawing')
    do i = 1, n
      call annotate_iteration_task('task')
      call random_number(r)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect writing needs-clauses output=ordered
  subroutine writing
    integer :: i
    call annotate_site_begin('writing')
    do i = 1, n
      call annotate_iteration_task('task')
      print *, i
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect dummies needs-clauses s=reduction:+ t=private w=lastprivate
  subroutine dummies(m, x, w, s)
    integer :: m, i
    real(8) :: x(:), w(m), s, t(m)
    call annotate_site_begin('dummies')
    do i = 1, size(x)
      call annotate_iteration_task('task')
      w = x(i)
      t = w + 1
      s = s + t(m)
    end do
    call annotate_site_end
  end subroutine

  ! expect shaped dependent x=carried
  subroutine shaped(x)
    real(8) :: x(:)
    integer :: i
    call annotate_site_begin('shaped')
    do i = 2, size(x)
      call annotate_iteration_task('task')
      x(i) = x(i - 1)
    end do
    call annotate_site_end
  end subroutine

  ! expect host_scratch dependent t=carried
  ! expect host_loop independent
  subroutine host_scratch
    real(8) :: t
    integer :: i, k
    call annotate_site_begin('host_scratch')
    do i = 1, n
      call annotate_iteration_task('task')
      t = a(i)
      b(i) = inner()
    end do
    call annotate_site_end
    call host_loop
    call show(0d0)
  contains
    real(8) function inner()
      inner = t * t
    end function
    subroutine host_loop
      call annotate_site_begin('host_loop')
      do k = 1, n
        call annotate_iteration_task('task')
        a(k) = k
      end do
      call annotate_site_end
    end subroutine
  end subroutine
end module

program modern
  use cases
  real(8) :: s, w(3)
  call show(0d0)
  call nest
  call stride
  call sections
  call own_block
  call cycling
  call automatic
  call large_local
  call inner_kept
  call counted_while
  call total
  call extremes
  call compared
  call logicals
  call masks
  call complex_sum
  call array_sum
  call allocated_sum
  call allocated_work
  call passed_work
  call in_module
  call module_allocated
  call saved_work
  call recurrence
  call allocated_flow
  call pointer_work
  call leaving
  call passed_sum
  call complex_mix
  call drawing
  call writing
  s = 0
  call dummies(3, a, w, s)
  call show(s + w(2))
  call shaped(a(1:n:2))
  call host_scratch
end program
