! Loops that need more than a clause. An argument gives another input.
module changes
  use advisor_annotate
  implicit none
  integer, parameter :: most = 60
  real(8) :: a(most) = 0, b(most) = 0
  integer :: n, limit, calls = 0
  type totals
    real(8) :: sum = 1, high = -99, bins(4) = 0
    real(8), allocatable :: work(:)
  end type
contains
  subroutine show(extra)
    real(8), intent(in) :: extra
    integer :: i
    print *, sum((a + 3 * b) * [(i, i = 1, most)]), extra
    a = [(mod(i * 37 + 11, 23) - 7, i = 1, most)]
    b = 0
  end subroutine

  ! expect section needs-clauses y=reduction:+
  subroutine section(m, y)
    integer :: m, i, j
    real(8) :: y(0:*)
    call annotate_site_begin('section')
    do i = 1, n
      call annotate_iteration_task('task')
      do j = 0, m - 1
        y(j) = y(j) + a(i) * j
      end do
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect columns needs-clauses y=reduction:+
  subroutine columns(m, y)
    integer :: m, i, j
    real(8) :: y(3, *)
    call annotate_site_begin('columns')
    do i = 1, n
      call annotate_iteration_task('task')
      do j = 1, m
        y(:, j) = y(:, j) + a(i)
      end do
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect scattered needs-clauses k=private y=atomic
  subroutine scattered(y)
    real(8) :: y(*)
    integer :: i, k
    call annotate_site_begin('scattered')
    do i = 1, n
      call annotate_iteration_task('task')
      k = int(a(i)) + 8
      y(k) = y(k) + a(i) - i * 1d0
      if (k > 9) y(k - 1) = y(k - 1) - 1
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  real(8) function counted(x)
    real(8), intent(in) :: x
    calls = calls + 1
    counted = 2 * x
  end function

  ! expect counter needs-clauses calls=atomic
  subroutine counter
    integer :: i
    call annotate_site_begin('counter')
    do i = 1, n
      call annotate_iteration_task('task')
      b(i) = counted(a(i))
    end do
    call annotate_site_end
    call show(dble(calls))
  end subroutine

  ! expect members needs-clauses s%bins=reduction:+ s%high=reduction:max s%sum=reduction:+
  subroutine members(s)
    type(totals) :: s
    integer :: i
    call annotate_site_begin('members')
    do i = 1, n
      call annotate_iteration_task('task')
      s%sum = s%sum + a(i)
      s%high = max(s%high, a(i))
      s%bins(mod(i, 4) + 1) = s%bins(mod(i, 4) + 1) + 1
    end do
    call annotate_site_end
    call show(s%sum + s%high + s%bins(2))
  end subroutine

  real(8) function larger(x, y)
    real(8), intent(in) :: x, y
    larger = x
    if (y > x) larger = y
  end function

  ! expect own_max needs-clauses high=reduction:max s=reduction:+ t=private
  subroutine own_max
    real(8) :: high, s, t
    integer :: i
    high = -99
    s = 0
    call annotate_site_begin('own_max')
    do i = 1, n
      call annotate_iteration_task('task')
      high = larger(high, a(i))
      t = s + a(i)
      s = t
    end do
    call annotate_site_end
    call show(high * 1000 + s)
  end subroutine

  ! expect least needs-clauses at=selected low=selected place=selected
  subroutine least
    real(8) :: low
    integer :: i, at, place(2)
    low = 99
    at = 0
    place = 0
    call annotate_site_begin('least')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) < low) then
        low = a(i)
        at = i
        place = [i, 2 * i]
      end if
    end do
    call annotate_site_end
    call show(low * 1000 + at + place(2))
  end subroutine

  ! expect last_match needs-clauses found=selected last=selected pivot=selected
  subroutine last_match
    integer :: i, last, pivot
    logical :: found
    last = 0
    pivot = 1
    found = .false.
    call annotate_site_begin('last_match')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) > limit) last = i
      if (a(i) < -limit) found = .true.
      if (abs(a(i)) >= abs(a(pivot))) pivot = i
    end do
    call annotate_site_end
    call show(last * 1000d0 + pivot * 10 + merge(1, 0, found))
  end subroutine

  ! expect packed threaded "linear(k:max(m, 0))"
  subroutine packed(m)
    integer :: m, i, j, k
    k = 0
    call annotate_site_begin('packed')
    do i = 1, 10
      call annotate_iteration_task('task')
      do j = 1, m
        k = k + 1
        b(k) = a(i) * j
      end do
    end do
    call annotate_site_end
    call show(dble(k))
  end subroutine

  subroutine fill(v, m, x)
    integer :: m, j
    real(8) :: v(*), x
    do j = 1, m
      v(j) = x + j
    end do
  end subroutine

  ! expect work_array needs-clauses w=lastprivate
  subroutine work_array(m, w)
    integer :: m, i
    real(8) :: w(*)
    call annotate_site_begin('work_array')
    do i = 1, n
      call annotate_iteration_task('task')
      call fill(w, m, a(i))
      call fill(w(m + 1), m, 2 * a(i))
      b(i) = sum(w(1:2 * m))
    end do
    call annotate_site_end
    call show(w(2))
  end subroutine

  ! expect long_work needs-clauses w=lastprivate
  subroutine long_work(m, w, length, r)
    integer :: m, length, i, j
    real(8) :: w(length), r(40)
    call annotate_site_begin('long_work')
    do i = 1, 40
      call annotate_iteration_task('task')
      do j = 1, m
        w(j) = a(i) + j
      end do
      r(i) = w(1) + w(m)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect sometimes_filled refused " w"
  subroutine sometimes_filled(m, w)
    integer :: m, i
    real(8) :: w(*)
    call annotate_site_begin('sometimes_filled')
    do i = 1, n
      call annotate_iteration_task('task')
      if (a(i) < 4 * limit) then
        w(1:m) = a(i)
      end if
      b(i) = sum(w(1:m))
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect pointed threaded
  subroutine pointed
    real(8), pointer :: p(:)
    integer :: i
    allocate (p(0:n / 10))
    call annotate_site_begin('pointed')
    do i = 1, n
      call annotate_iteration_task('task')
      p = a(i)
      p(0) = 1
      b(i) = sum(p)
    end do
    call annotate_site_end
    call show(p(1))
    deallocate (p)
  end subroutine

  ! expect component needs-clauses s%work=lastprivate
  subroutine component(s)
    type(totals) :: s
    integer :: i, j
    allocate (s%work(n / 5))
    call annotate_site_begin('component')
    do i = 1, n
      call annotate_iteration_task('task')
      do j = 1, size(s%work)
        s%work(j) = a(i) * j
      end do
      b(i) = sum(s%work)
    end do
    call annotate_site_end
    call show(s%work(2))
  end subroutine

  ! expect reshaped threaded "lastprivate"
  subroutine reshaped
    real(8), allocatable :: w(:)
    integer :: i
    allocate (w(6))
    call annotate_site_begin('reshaped')
    do i = 1, n
      call annotate_iteration_task('task')
      w = a(1:n / 5) * i
      b(i) = sum(w)
    end do
    call annotate_site_end
    call show(1d0 * size(w))
  end subroutine

  ! expect reshaped_component threaded
  subroutine reshaped_component
    type(totals) :: s
    integer :: i
    allocate (s%work(6))
    call annotate_site_begin('reshaped_component')
    do i = 1, n
      call annotate_iteration_task('task')
      s%work = a(1:n / 5) * i
      b(i) = sum(s%work)
    end do
    call annotate_site_end
    call show(1d0 * size(s%work))
  end subroutine

  ! expect internal_files needs-clauses text=private
  subroutine internal_files
    character(20) :: text
    integer :: i
    call annotate_site_begin('internal_files')
    do i = 1, n
      call annotate_iteration_task('task')
      write (text, '(i0)') int(a(i)) * 3
      read (text, *) b(i)
    end do
    call annotate_site_end
    call show(0d0)
  end subroutine

  ! expect printing threaded "ordered"
  subroutine printing
    integer :: i
    real(8) :: x
    call annotate_site_begin('printing')
    do i = 1, n
      call annotate_iteration_task('task')
      x = a(i) * a(i)
      if (x > limit) print *, i, x
    end do
    call annotate_site_end
  end subroutine

  ! expect few threaded "collapse(2)"
  subroutine few
    real(8) :: grid(most, 3)
    integer :: i, j
    grid = 0
    call annotate_site_begin('few')
    do i = 1, 3
      call annotate_iteration_task('task')
      do j = 1, n
        grid(j, i) = a(j) * i
      end do
    end do
    call annotate_site_end
    call show(sum(grid))
  end subroutine

  ! expect everything threaded
  subroutine everything(m, w)
    integer :: m, i, j, at
    real(8) :: w(*), low
    low = 1d9
    call annotate_site_begin('everything')
    do i = 1, n
      call annotate_iteration_task('task')
      do j = 1, m
        w(j) = a(i) * j
      end do
      if (w(m) < low) then
        low = w(m)
        at = i
      end if
    end do
    call annotate_site_end
    call show(low + at + j + i)
  end subroutine
end module

program main
  use changes
  implicit none
  real(8) :: work(most)
  type(totals) :: s
  n = merge(most, most / 2, command_argument_count() > 0)
  limit = merge(5, 12, command_argument_count() > 0)
  call show(0d0)
  call section(n / 3, b)
  call columns(n / 10, b)
  call scattered(b)
  call counter
  call members(s)
  call own_max
  call least
  call last_match
  call packed(n / 10)
  call work_array(n / 6, work)
  call long_work(n / 10, b, most, b(11))
  call sometimes_filled(n / 6, work)
  call pointed
  call component(s)
  call reshaped
  call reshaped_component
  call internal_files
  call printing
  call few
  call everything(n / 6, work)
end program
