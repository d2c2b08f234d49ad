! Explicit-shape and assumed-shape arrays. A copy with a volatile counter gives the expected values.
! { dg-do run }
! { dg-options "-O2 -fno-inline -fno-ipa-cp -Wno-compare-reals -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" }
module loops
  implicit none
contains
  subroutine explicit_shape(n, a, b, c)
    integer, intent(in) :: n
    real, intent(inout) :: a(n), b(n)
    real, intent(in) :: c(n)
    integer :: i
    do i = 2, n ! { dg-optimized "cleave: .*distributed into 2 loops" }
      a(i) = b(i - 1) * 0.5 + c(i)
      b(i) = c(i) * c(i)
    end do
  end subroutine

  subroutine assumed_shape(a, b, c)
    real, intent(inout) :: a(:), b(:)
    real, intent(in) :: c(:)
    integer :: i
    do i = 2, size(a) ! { dg-optimized "cleave: .*distributed into 2 loops" }
      a(i) = b(i - 1) * 0.5 + c(i)
      b(i) = c(i) * c(i)
    end do
  end subroutine

  ! The near miss: each statement needs an earlier result of the other.
  subroutine one_cycle(n, a, b)
    integer, intent(in) :: n
    real, intent(inout) :: a(n), b(n)
    integer :: i
    do i = 3, n ! { dg-missed "cleave: loop left alone" }
      a(i) = b(i - 2) * 0.5
      b(i) = a(i - 2) * a(i - 2)
    end do
  end subroutine

  subroutine expected(a, b, c)
    real, intent(inout) :: a(:), b(:)
    real, intent(in) :: c(:)
    integer, volatile :: i
    do i = 2, size(a) ! { dg-bogus "optimized: cleave: .*distributed" }
      a(i) = b(i - 1) * 0.5 + c(i)
      b(i) = c(i) * c(i)
    end do
  end subroutine
end module

program main
  use loops
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 3, 9, 33, 256, 257, 258, 513, 2049]
  real :: ours(4200, 3), theirs(4200, 3)
  integer :: k, n
  do k = 1, size(sizes)
    n = sizes(k)
    call random_number(ours)
    theirs = ours
    call explicit_shape(n, ours(:, 1), ours(:, 2), ours(:, 3))
    call expected(theirs(:n, 1), theirs(:n, 2), theirs(:n, 3))
    call assumed_shape(ours(:n, 3), ours(:n, 1), ours(:n, 2))
    call expected(theirs(:n, 3), theirs(:n, 1), theirs(:n, 2))
    call assumed_shape(ours(:2 * n:2, 2), ours(n:1:-1, 3), ours(:n, 1))
    call expected(theirs(:2 * n:2, 2), theirs(n:1:-1, 3), theirs(:n, 1))
    if (any(ours /= theirs)) stop 1
  end do
end program
