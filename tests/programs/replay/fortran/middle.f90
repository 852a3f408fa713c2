module middle
  use base
  integer, parameter :: passed = value
end module
