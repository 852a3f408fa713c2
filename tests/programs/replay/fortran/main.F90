program main
  use middle
  integer, external :: old
  print '(i0, 1x, i0, 1x, i0)', value, passed, old()
  write (0, '(a)') &
__FILE__
end program
