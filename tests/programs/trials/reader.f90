! Opens a file as Fortran does, for writing too, but writes only if it has a second argument.
program reader
    implicit none
    character(200) :: name, line
    call get_command_argument(1, name)
    open (10, file=name)
    read (10, '(a)') line
    print '(a)', trim(line)
    if (command_argument_count() > 1) write (10, *) 'more'
    close (10)
end program
