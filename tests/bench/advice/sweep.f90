! A serial sweep rewrites the field between instances, whose own work is heavy enough to gain.
program main
    use advisor_annotate
    implicit none
    integer, parameter :: n = 128
    real(8), save :: field(n, n)
    integer :: i, j, step
    integer(8) :: started, ended, rate

    field = 1
    call system_clock(started, rate)
    do step = 1, 4000
        do j = 2, n
            field(:, j) = field(:, j) + 0.25d0 * field(:, j - 1)
        end do
        call annotate_site_begin('work')
        !$omp parallel do schedule(runtime)
        do j = 1, n
            call annotate_iteration_task('column')
            do i = 1, n
                field(i, j) = log(2 + field(i, j))
            end do
        end do
        call annotate_site_end
    end do
    call system_clock(ended)
    print *, field(9, 9)
    print '(f10.6)', real(ended - started, 8) / rate
end program
