! Each task allocates a work array too large for the allocator to keep.
program main
    use advisor_annotate
    implicit none
    integer, parameter :: n = 24, m = 5000000
    real(8), allocatable :: work(:)
    real(8) :: sums(n)
    integer :: i, k
    integer(8) :: started, ended, rate

    sums = 0
    call system_clock(started, rate)
    call annotate_site_begin('work')
    !$omp parallel do schedule(runtime) private(work, k)
    do i = 1, n
        call annotate_iteration_task('case')
        allocate(work(m))
        do k = 1, m
            work(k) = k + i
        end do
        sums(i) = sum(work(::i))
        deallocate(work)
    end do
    call annotate_site_end
    call system_clock(ended)
    print *, sums(n / 2)
    print '(f10.6)', real(ended - started, 8) / rate
end program
