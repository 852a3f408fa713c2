! A sum with Fortran's timers around it, and lines that only OpenMP adds.
program timers
    !$ use omp_lib
    implicit none
    integer :: i, first, last, rate, values(8)
    real :: began, ended
    double precision :: total
    character(8) :: day
    character(10) :: hour
    call date_and_time(day, hour, values=values)
    print *, day, ' ', hour
    print '(8i6)', values
    !$ print '(/a,i4/)', ' Threads:', omp_get_max_threads()
    call cpu_time(began)
    call system_clock(first, rate)
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, 1000000
        total = total + 1d0 / i
    end do
    call system_clock(last)
    call cpu_time(ended)
    print '(a,d25.17,a,f4.2)', ' total', total, ' after ', ended - began
    print '(2f4.2)', ended - began, real(last - first) / rate
    print *, last - first
end program
