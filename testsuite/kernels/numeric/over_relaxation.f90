! Successive over-relaxation for Poisson's equation, in place, on explicit-shape arrays.
include '../harness.f90'

module kernels
  implicit none
  procedure(relax), pointer :: kernel => relax
contains
  subroutine relax(nx, ny, sweeps, omega, h2, u, f)
    integer, intent(in) :: nx, ny, sweeps
    double precision, intent(in) :: omega, h2, f(0:nx + 1, 0:ny + 1)
    double precision, intent(inout) :: u(0:nx + 1, 0:ny + 1)
    double precision :: average
    integer :: sweep, i, j

    do sweep = 1, sweeps
      do j = 1, ny
        do i = 1, nx
          average = 0.25d0 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - h2 * f(i, j))
          u(i, j) = u(i, j) + omega * (average - u(i, j))
        end do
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
  call kernel(n - 2, n - 2, 2, 1.5d0, 1d-4, double_matrix(0, n), double_matrix(1, n))
end subroutine
