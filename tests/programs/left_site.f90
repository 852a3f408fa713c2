! A site is left by RETURN, and another begins later. The argument says where on the stack.
! Each routine counts afterwards, so that none ends in a jump.
module routines
  use advisor_annotate
  implicit none
  integer, volatile :: calls = 0
contains
  ! Returns in task `last`, or before the first. Its frame varies in size with -fstack-arrays.
  subroutine search(last, size)
    integer :: last, size, i
    integer, volatile :: scratch(size)
    call annotate_site_begin(site_name='search')
    if (last == 0) return
    do i = 1, 20
      call annotate_iteration_task(task_name='probe')
      scratch(1) = i
      if (i == last) return
      if (i == 15) call inside()
    end do
    call annotate_site_end()
    calls = calls + 1
  end subroutine

  subroutine inside()
    call annotate_site_begin('inside')
    call annotate_iteration_task('piece')
    call annotate_site_end()
    calls = calls + 1
  end subroutine

  subroutine later()
    integer :: i
    call annotate_site_begin('later')
    do i = 1, 20
      call annotate_iteration_task('step')
    end do
    call annotate_site_end()
  end subroutine

  subroutine search_below()
    integer, volatile :: pad(200)
    pad = 0
    call search(10, 7)
    calls = calls + 1
  end subroutine

  ! Its array is never filled, so it keeps what earlier calls left there.
  subroutine later_below()
    integer, volatile :: pad(4000)
    pad(1) = 0
    call later()
  end subroutine
end module

program left_site
  use routines
  character(len=20) :: how
  call get_command_argument(1, how)
  call search(30, 1)
  call search(30, 900)
  select case (how)
  case ('beside')
    call search(10, 50)
    call later()
  case ('deeper')
    call search(10, 50)
    call later_below()
  case ('shallower')
    call search_below()
    call later()
  case ('elsewhere')
    call search_below()
    call later_below()
  case ('taskless')
    call search(0, 50)
    call later_below()
  end select
  calls = calls + 1
end program
