! Standard scores of each variable, written with array sections of assumed-shape arrays.
include '../harness.f90'

module kernels
  implicit none
  procedure(standardise), pointer :: kernel => standardise
contains
  subroutine standardise(x, z)
    real, intent(in) :: x(:, :)  ! variable, observation
    real, intent(out) :: z(:, :)
    real :: mean, deviation
    integer :: v, n

    n = size(x, 2)
    do v = 1, size(x, 1)
      mean = sum(x(v, :)) / n
      deviation = sqrt(sum((x(v, :) - mean)**2) / (n - 1))
      z(v, :) = (x(v, :) - mean) / max(deviation, epsilon(deviation))
    end do
  end subroutine
end module

subroutine run() bind(c, name="fortran_run")
  use harness
  use kernels
  implicit none
  integer :: n
  n = side()
  call kernel(float_matrix(0, n), float_matrix(1, n))
end subroutine
