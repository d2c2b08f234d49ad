! Products of a matrix and of its transpose with two vectors, on explicit-shape arrays.
include '../harness.f90'

module kernels
  implicit none
  procedure(mvt), pointer :: kernel => mvt
contains
  subroutine mvt(n, beta, a, x1, x2, y1, y2)
    integer, intent(in) :: n
    double precision, intent(in) :: beta, a(n, n), x1(n), x2(n)
    double precision, intent(inout) :: y1(n), y2(n)
    integer :: i, j

    do i = 1, n
      y1(i) = beta * y1(i)
      do j = 1, n
        y1(i) = y1(i) + a(i, j) * x1(j)
      end do
    end do
    do i = 1, n
      y2(i) = beta * y2(i)
      do j = 1, n
        y2(i) = y2(i) + a(j, i) * x2(j)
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
  call kernel(n, 0.5d0, double_matrix(0, n), double_vector(1, n), double_vector(2, n), &
              double_vector(3, n), double_vector(4, n))
end subroutine
