module base
  include 'value.inc'
end module
