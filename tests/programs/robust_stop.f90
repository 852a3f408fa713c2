! Finishes 3 instances of 10 tasks, and stops as its argument says after 5 tasks of a fourth.
program stops
    use advisor_annotate
    implicit none
    character(16) :: mode
    integer :: instance, i, k
    real(8), volatile :: sink = 0

    call get_command_argument(1, mode)
    do instance = 1, 4
        call annotate_site_begin("rows")
        do i = 1, 10
            call annotate_iteration_task("row")
            if (instance == 4 .and. i == 6) then
                if (mode == "stop") stop
                if (mode == "code") stop 9
                if (mode == "error") error stop
                if (mode == "runtime") read (mode, *) k
            end if
            do k = 1, 200000
                sink = sink * 0.5 + 1
            end do
        end do
        call annotate_site_end
    end do
end program
