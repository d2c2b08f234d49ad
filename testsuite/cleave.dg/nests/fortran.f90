! Column-major arrays. A copy with volatile counters gives the expected values.
! { dg-do run }
! { dg-options "-O2 -fno-inline -fno-ipa-cp -fno-frontend-loop-interchange -Wno-compare-reals -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" }
module nests
  implicit none
contains
  subroutine explicit_shape(n, m, a, x, y)
    integer, intent(in) :: n, m
    real, intent(in) :: a(n, m), x(m)
    real, intent(inout) :: y(n)
    integer :: i, j
    do i = 1, n ! { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" }
      do j = 1, m
        y(i) = y(i) + a(i, j) * x(j)
      end do
    end do
  end subroutine

  subroutine assumed_shape(a, x, y)
    real, intent(in) :: a(:, :), x(:)
    real, intent(inout) :: y(:)
    integer :: i, j
    do i = 1, size(a, 1) ! { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" }
      do j = 1, size(a, 2)
        y(i) = y(i) + a(i, j) * x(j)
      end do
    end do
  end subroutine

  subroutine expected(a, x, y)
    real, intent(in) :: a(:, :), x(:)
    real, intent(inout) :: y(:)
    integer, volatile :: i, j
    do i = 1, size(a, 1) ! { dg-bogus "interchanged" }
      do j = 1, size(a, 2)
        y(i) = y(i) + a(i, j) * x(j)
      end do
    end do
  end subroutine
end module

program main
  use nests
  implicit none
  integer, parameter :: sides(*) = [0, 1, 2, 5, 17, 261]
  real, save :: a(522, 261), x(261), ours(522), theirs(522)
  integer :: i, j, n, m
  call random_number(a)
  call random_number(x)
  do i = 1, size(sides)
    do j = 1, size(sides)
      n = sides(i)
      m = sides(j)
      call random_number(ours)
      theirs = ours
      call explicit_shape(n, m, a(:n, :m), x, ours)
      call expected(a(:n, :m), x, theirs)
      call assumed_shape(a(:n, :m), x, ours)
      call expected(a(:n, :m), x, theirs)
      call assumed_shape(a(:2 * n:2, m:1:-1), x, ours(::2))
      call expected(a(:2 * n:2, m:1:-1), x, theirs(::2))
      if (any(ours /= theirs)) stop 1
    end do
  end do
end program
