! The buffers of harness.h as Fortran arrays.  A kernel file includes this one and
! defines a subroutine with the C name fortran_run.  That calls the kernel through a
! public procedure pointer, so the kernel is compiled knowing nothing of its caller.
module harness
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: side, cubic_side, float_matrix, double_matrix, double_vector

  interface
    integer(c_int) function side() bind(c, name="harness_side")
      import
    end function
    integer(c_int) function cubic_side() bind(c, name="harness_cubic_side")
      import
    end function
    type(c_ptr) function floats(k) bind(c, name="harness_floats")
      import
      integer(c_int), value :: k
    end function
    type(c_ptr) function doubles(k) bind(c, name="harness_doubles")
      import
      integer(c_int), value :: k
    end function
  end interface

contains

  function float_matrix(k, n) result(array)
    integer, intent(in) :: k, n
    real(c_float), pointer, contiguous :: array(:, :)
    call c_f_pointer(floats(k), array, [n, n])
  end function

  function double_matrix(k, n) result(array)
    integer, intent(in) :: k, n
    real(c_double), pointer, contiguous :: array(:, :)
    call c_f_pointer(doubles(k), array, [n, n])
  end function

  function double_vector(k, n) result(array)
    integer, intent(in) :: k, n
    real(c_double), pointer, contiguous :: array(:)
    call c_f_pointer(doubles(k), array, [n])
  end function
end module
