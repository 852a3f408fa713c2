! threadcast's annotations for Fortran. SPDX-License-Identifier: MIT
!
! The module holds only interfaces. The routines are in libadvisor (stub.c),
! where code that does not use the module finds them too.
module advisor_annotate
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t
  implicit none
  private :: c_int32_t, c_int64_t

  interface
    subroutine annotate_site_begin(name)
      character(len=*), intent(in) :: name
    end subroutine
    subroutine annotate_task_begin(name)
      character(len=*), intent(in) :: name
    end subroutine
    subroutine annotate_iteration_task(name)
      character(len=*), intent(in) :: name
    end subroutine
    subroutine annotate_site_end()
    end subroutine
    subroutine annotate_task_end()
    end subroutine
    subroutine annotate_disable_observation_push()
    end subroutine
    subroutine annotate_disable_observation_pop()
    end subroutine
    subroutine annotate_disable_collection_push()
    end subroutine
    subroutine annotate_disable_collection_pop()
    end subroutine
  end interface

  ! Each takes one variable of any type and rank.
  interface
    subroutine annotate_induction_uses(variable)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: variable
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: variable
      type(*), dimension(*) :: variable
    end subroutine
    subroutine annotate_reduction_uses(variable)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: variable
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: variable
      type(*), dimension(*) :: variable
    end subroutine
    subroutine annotate_observe_uses(variable)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: variable
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: variable
      type(*), dimension(*) :: variable
    end subroutine
    subroutine annotate_clear_uses(variable)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: variable
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: variable
      type(*), dimension(*) :: variable
    end subroutine
  end interface

  ! Both sizes of integer, for programs built with -fdefault-integer-8.
  interface annotate_lock_acquire
    subroutine annotate_lock_acquire(lock)
      import :: c_int32_t
      integer(c_int32_t), intent(in) :: lock
    end subroutine
    subroutine annotate_lock_acquire_64(lock) bind(c)
      import :: c_int64_t
      integer(c_int64_t), intent(in) :: lock
    end subroutine
  end interface
  interface annotate_lock_release
    subroutine annotate_lock_release(lock)
      import :: c_int32_t
      integer(c_int32_t), intent(in) :: lock
    end subroutine
    subroutine annotate_lock_release_64(lock) bind(c)
      import :: c_int64_t
      integer(c_int64_t), intent(in) :: lock
    end subroutine
  end interface
  interface annotate_aggregate_task
    subroutine annotate_aggregate_task(count)
      import :: c_int32_t
      integer(c_int32_t), intent(in) :: count
    end subroutine
    subroutine annotate_aggregate_task_64(count) bind(c)
      import :: c_int64_t
      integer(c_int64_t), intent(in) :: count
    end subroutine
  end interface
end module
