! threadcast's annotations for Fortran. SPDX-License-Identifier: MIT
!
! The module holds only interfaces. The routines are in libadvisor (stub.c),
! where code that does not use the module finds them too. Arguments are named
! as in Intel's module, for calls with keywords.
module advisor_annotate
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t
  implicit none
  private :: c_int32_t, c_int64_t

  interface
    subroutine annotate_site_begin(site_name)
      character(len=*), intent(in) :: site_name
    end subroutine
    subroutine annotate_task_begin(task_name)
      character(len=*), intent(in) :: task_name
    end subroutine
    subroutine annotate_iteration_task(task_name)
      character(len=*), intent(in) :: task_name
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
    subroutine annotate_induction_uses(x)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: x
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: x
      type(*), dimension(*) :: x
    end subroutine
    subroutine annotate_reduction_uses(x)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: x
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: x
      type(*), dimension(*) :: x
    end subroutine
    subroutine annotate_observe_uses(x)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: x
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: x
      type(*), dimension(*) :: x
    end subroutine
    subroutine annotate_clear_uses(x)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: x
      !DEC$ ATTRIBUTES NO_ARG_CHECK :: x
      type(*), dimension(*) :: x
    end subroutine
  end interface

  ! Both sizes of integer, for programs built with -fdefault-integer-8.
  interface annotate_lock_acquire
    subroutine annotate_lock_acquire(lock_id)
      import :: c_int32_t
      integer(c_int32_t), intent(in) :: lock_id
    end subroutine
    subroutine annotate_lock_acquire_64(lock_id) bind(c)
      import :: c_int64_t
      integer(c_int64_t), intent(in) :: lock_id
    end subroutine
  end interface
  interface annotate_lock_release
    subroutine annotate_lock_release(lock_id)
      import :: c_int32_t
      integer(c_int32_t), intent(in) :: lock_id
    end subroutine
    subroutine annotate_lock_release_64(lock_id) bind(c)
      import :: c_int64_t
      integer(c_int64_t), intent(in) :: lock_id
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
