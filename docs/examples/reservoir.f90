! Pressure in the layers of a reservoir. Both the loop over layers and the loop over a layer's
! columns could be threaded; which is better depends on how many threads there are.
program reservoir
  use advisor_annotate
  implicit none
  integer, parameter :: layers = 6, n = 200, sweeps = 300
  real(8), allocatable :: pressure(:, :, :)
  integer :: layer

  allocate (pressure(n, n, layers))
  pressure = 1
  pressure(1, :, :) = 50

  call annotate_site_begin('layers')
  do layer = 1, layers
    call annotate_iteration_task('layer')
    call relax(pressure(:, :, layer))
  end do
  call annotate_site_end()
  print '(a, f8.4)', 'mean pressure', sum(pressure) / size(pressure)

  if (command_argument_count() > 0) then
    call annotate_site_begin('restart')
    do layer = 1, layers
      call annotate_iteration_task('write')
      write (10 + layer) pressure(:, :, layer)
    end do
    call annotate_site_end()
  end if

contains

  subroutine relax(p)
    real(8), intent(inout) :: p(n, n)
    integer :: sweep, i, j

    do sweep = 1, sweeps
      call annotate_site_begin('columns')
      do j = 1, n
        call annotate_iteration_task('column')
        do i = 2, n - 1
          p(i, j) = (p(i - 1, j) + p(i + 1, j)) / (2 + 1d-3 * p(i, j))
        end do
      end do
      call annotate_site_end()
    end do
  end subroutine
end program
