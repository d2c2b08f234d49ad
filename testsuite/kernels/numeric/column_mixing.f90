! Implicit vertical mixing: a tridiagonal solve in each model column, on assumed-shape arrays
! indexed by column, then level.
include '../harness.f90'

module kernels
  implicit none
  procedure(mix), pointer :: kernel => mix
contains
  subroutine mix(diffusivity, old, new, work)
    double precision, intent(in) :: diffusivity(:, :), old(:, :)
    double precision, intent(out) :: new(:, :), work(:, :)
    double precision :: pivot
    integer :: i, k, levels

    levels = size(old, 2)
    do i = 1, size(old, 1)
      pivot = 1 + diffusivity(i, 1)
      new(i, 1) = old(i, 1) / pivot
      do k = 2, levels
        work(i, k) = -diffusivity(i, k - 1) / pivot
        pivot = 1 + diffusivity(i, k) + diffusivity(i, k - 1) * (1 + work(i, k))
        new(i, k) = (old(i, k) + diffusivity(i, k - 1) * new(i, k - 1)) / pivot
      end do
      do k = levels - 1, 1, -1
        new(i, k) = new(i, k) - work(i, k + 1) * new(i, k + 1)
      end do
    end do
  end subroutine
end module

subroutine run() bind(c, name="fortran_run")
  use harness
  use kernels
  implicit none
  integer :: n
  n = side()
  call kernel(double_matrix(0, n), double_matrix(1, n), double_matrix(2, n), double_matrix(3, n))
end subroutine
