! What modern.f90 calls in another file.
module callees
  implicit none
  real(8) :: staged
  real(8), allocatable :: pad(:)
contains
  real(8) function twice(x)
    real(8), intent(in) :: x
    twice = 2 * x
  end function

  subroutine fill(into, x)
    real(8) :: into(4), x
    into = x + [1, 2, 3, 4]
  end subroutine

  real(8) function use_staged()
    use_staged = staged * staged
  end function

  real(8) function use_pad()
    use_pad = sum(pad)
  end function

  real(8) function with_automatic(m)
    integer :: m
    real(8) :: local(m)
    local = m
    with_automatic = sum(local)
  end function

  real(8) function with_large(x)
    real(8) :: x, large(20000)
    large(1:50) = x
    with_large = sum(large(1:50))
  end function

  real(8) function with_saved(x)
    real(8) :: x
    real(8), save :: buffer(20000)
    buffer(1:50) = x
    with_saved = sum(buffer(1:50))
  end function
end module
