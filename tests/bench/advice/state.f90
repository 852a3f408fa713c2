! An innermost loop that vectorises, and is long and heavy enough to gain all the same.
program main
    use advisor_annotate
    implicit none
    integer, parameter :: n = 40000
    real(8), save :: p(n), rho(n)
    integer :: i, step
    integer(8) :: started, ended, rate

    p = 1
    rho = [(1d0 + i, i = 1, n)]
    call system_clock(started, rate)
    do step = 1, 6000
        call annotate_site_begin('work')
        !$omp parallel do schedule(runtime)
        do i = 1, n
            call annotate_iteration_task('cell')
            p(i) = sqrt(p(i) + rho(i)) / (1 + sqrt(rho(i) + step))
        end do
        call annotate_site_end
    end do
    call system_clock(ended)
    print *, p(n / 2)
    print '(f10.6)', real(ended - started, 8) / rate
end program
