! A main program with internal procedures, and what OpenMP does unasked. cases.h explains `expect`.
module spares
  real(8) :: spare
end module

program hosts
  use spares, renamed => spare
  use advisor_annotate
  implicit none
  integer, parameter :: n = 40
  integer :: i, j, k, step
  real(8) :: a(n), g(n, n), t, total, work(4)
  real(8), target :: columns(3, n)
  real(8), pointer :: column(:)
  real(8), allocatable :: fresh(:)
  real(8) :: listed
  namelist /settings/ listed
  g = 1
  do i = 1, n
    a(i) = mod(i * 37, 23)
  end do

  ! expect passed independent
  call annotate_site_begin('passed')
  do i = 1, n
    call annotate_iteration_task('task')
    call add_to_column(i)
  end do
  call annotate_site_end

  ! expect host_index dependent j=carried
  call annotate_site_begin('host_index')
  do i = 1, n
    call annotate_iteration_task('task')
    call fill_column(i)
  end do
  call annotate_site_end

  ! expect collapsed independent
  call annotate_site_begin('collapsed')
  do i = 1, n
    do j = 1, n
      call annotate_iteration_task('task')
      g(j, i) = g(j, i) + j
    end do
  end do
  call annotate_site_end

  ! expect idle_do dependent k=carried
  k = 5
  call annotate_site_begin('idle_do')
  do i = 1, n
    call annotate_iteration_task('task')
    if (i > n) then
      do k = 1, 2
        a(i) = k
      end do
    end if
    a(i) = a(i) + k
  end do
  call annotate_site_end

  ! expect from_last_time needs-clauses work=lastprivate
  work = 1
  do step = 2, 4
    call annotate_site_begin('from_last_time')
    do i = 1, n
      call annotate_iteration_task('task')
      work(step) = a(i)
      g(1, i) = g(1, i) + work(step) + work(step - 1)
    end do
    call annotate_site_end
  end do

  ! expect own_storage needs-clauses column=private fresh=private
  call annotate_site_begin('own_storage')
  do i = 1, n
    call annotate_iteration_task('task')
    allocate(fresh(n))
    fresh(:) = matmul(g, a)
    column => columns(:, i)
    column = fresh(i)
    deallocate(fresh)
  end do
  call annotate_site_end

  ! expect in_namelist needs-clauses listed=private
  call annotate_site_begin('in_namelist')
  do i = 1, n
    call annotate_iteration_task('task')
    listed = a(i)
    a(i) = 2 * listed
  end do
  call annotate_site_end

  ! expect other_name needs-clauses spare=private
  call annotate_site_begin('other_name')
  do i = 1, n
    call annotate_iteration_task('task')
    renamed = a(i)
    a(i) = 2 * renamed
  end do
  call annotate_site_end

  call shaped_sum(g(2, :))
  call inner_sites
  call complex_scratch
  print *, sum(a), sum(g), sum(columns), total
contains
  subroutine add_to_column(i)
    integer, intent(in) :: i
    g(:, i) = g(:, i) + a
  end subroutine

  subroutine fill_column(m)
    integer, intent(in) :: m
    do j = 1, n
      g(j, m) = g(j, m) + a(j)
    end do
  end subroutine

  ! expect shaped_sum needs-clauses counts=reduction:+
  subroutine shaped_sum(counts)
    real(8), intent(inout) :: counts(:)
    integer :: m
    call annotate_site_begin('shaped_sum')
    do m = 1, n
      call annotate_iteration_task('task')
      counts(mod(m, 3) + 1) = counts(mod(m, 3) + 1) + m
    end do
    call annotate_site_end
  end subroutine

  subroutine double_t
    t = 2 * t
  end subroutine

  subroutine inner_sites
    integer :: m
    total = 0
    ! expect host_sum needs-clauses total=reduction:+
    call annotate_site_begin('host_sum')
    do j = 1, n
      call annotate_iteration_task('task')
      total = total + a(j)
    end do
    call annotate_site_end

    ! expect sibling dependent t=carried
    call annotate_site_begin('sibling')
    do m = 1, n
      call annotate_iteration_task('task')
      t = a(m)
      call double_t
      a(m) = t
    end do
    call annotate_site_end
  end subroutine

  ! expect complex_scratch needs-clauses z=private
  subroutine complex_scratch
    integer :: m
    complex(8) :: z
    call annotate_site_begin('complex_scratch')
    do m = 1, n
      call annotate_iteration_task('task')
      if (a(m) > 30) then
        z = cmplx(a(m), 1, 8)
        a(m) = real(z * z)
      end if
    end do
    call annotate_site_end
  end subroutine
end program
