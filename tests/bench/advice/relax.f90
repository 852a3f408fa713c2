! A short loop of single precision that vectorises unless it holds an annotation.
program main
    use advisor_annotate
    implicit none
    integer, parameter :: n = 4000
    real :: u(n), v(n)
    integer :: i, step
    integer(8) :: started, ended, rate

    u = 1
    v = [(real(i), i = 1, n)]
    call system_clock(started, rate)
    do step = 1, 200000
        call annotate_site_begin('work')
        !$omp parallel do schedule(runtime)
        do i = 1, n
            call annotate_iteration_task('point')
            u(i) = 0.5 * u(i) + v(i) / 4 + step
        end do
        call annotate_site_end
    end do
    call system_clock(ended)
    print *, u(n / 2)
    print '(f10.6)', real(ended - started, 8) / rate
end program
