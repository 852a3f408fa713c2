! Nearly all its time is in a WRITE to a string of the task's own.
program convert
  use advisor_annotate
  implicit none
  character(20) :: text
  real :: seconds
  integer :: i

  do
    call annotate_site_begin('convert')
    do i = 1, 10000
      call annotate_iteration_task('number')
      write (text, '(f12.3)') real(i)
    end do
    call annotate_site_end()
    call cpu_time(seconds)
    if (seconds > 0.5) exit
  end do
  print *, text
end program
