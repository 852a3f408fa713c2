! Sites whose names are only known at run time, and nesting of any depth.
!   many COUNT | long LENGTH | deep DEPTH | named NAME
program names
    use advisor_annotate
    implicit none
    character(200) :: mode, argument, name
    integer :: i, number

    call get_command_argument(1, mode)
    call get_command_argument(2, argument)
    if (mode /= "named") read (argument, *) number
    select case (mode)
    case ("many")
        do i = 1, number
            write (name, "(a,i0)") "site", i
            call nest(name, 1)
        end do
    case ("long")
        call nest(repeat("n", number), 1)
    case ("deep")
        call nest("deep", number)
    case default
        call nest(argument, 1)
        call annotate_iteration_task(argument)
    end select
    print "(a)", "done"
contains
    recursive subroutine nest(site, depth)
        character(*), intent(in) :: site
        integer, intent(in) :: depth
        integer :: k
        real(8), volatile :: sink

        call annotate_site_begin(site)
        call annotate_iteration_task("task")
        sink = 0
        do k = 1, 500
            sink = sink * 0.5 + 1
        end do
        if (depth > 1) call nest(site, depth - 1)
        call annotate_site_end
    end subroutine
end program
