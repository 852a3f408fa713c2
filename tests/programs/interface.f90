! Every routine, through the module; names in padded variables; wrappers; recursion.
module helpers
  use advisor_annotate
  implicit none
  real(8), volatile :: sink
contains
  subroutine work()
    integer :: k
    do k = 1, 500
      sink = sink * 0.5d0 + 1
    end do
  end subroutine

  subroutine open_site(name)
    character(len=*), intent(in) :: name
    call annotate_site_begin(name) ! wrapper
  end subroutine

  subroutine next_task()
    call annotate_iteration_task('wrapped')
  end subroutine

  subroutine close_site()
    call annotate_site_end
  end subroutine

  ! Its last statement becomes a jump when it is optimised.
  recursive subroutine halve(depth)
    integer, value :: depth
    if (depth == 0) return
    call annotate_site_begin('halves')
    call annotate_task_begin('left')
    call work()
    call halve(depth - 1)
    call annotate_task_end()
    call annotate_task_begin('right')
    call work()
    call halve(depth - 1)
    call annotate_task_end()
    call annotate_site_end()
  end subroutine

  ! The compiler may merge the two calls.
  subroutine either(first)
    logical, intent(in) :: first
    if (first) then
      call annotate_site_begin('first')
    else
      call annotate_site_begin('other')
    end if
    call annotate_iteration_task('only')
    call work()
    call annotate_site_end()
    call work()
  end subroutine
end module

program interface
  use helpers
  implicit none
  character(len=200) :: padded
  real(8) :: total, table(3, 3)
  integer :: i, j

  total = 0
  table = 0
  padded = 'padded name'
  call annotate_site_begin(padded)
  call annotate_induction_uses(i)
  call annotate_reduction_uses(total)
  call annotate_observe_uses(table)
  do i = 1, 20
    call annotate_iteration_task(padded)
    call annotate_aggregate_task(5)
    call annotate_disable_observation_push()
    j = 7
    call annotate_lock_acquire(j)
    call work()
    call annotate_lock_release(7)
    call annotate_disable_observation_pop()
  end do
  call annotate_clear_uses(total)
  call annotate_site_end()

  call open_site('outer')
  do i = 1, 3
    call next_task()
    call open_site('inner')
    do j = 1, 4
      call next_task()
      call work()
    end do
    call close_site()
  end do
  call close_site()

  call halve(6)
  call annotate_disable_collection_push()
  call halve(3)
  call annotate_disable_collection_pop()

  do i = 1, 5
    call either(mod(i + command_argument_count(), 2) == 0)
  end do
end program
