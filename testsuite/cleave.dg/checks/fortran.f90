! The checks of -fcheck=bounds. The one that fails names the same subscript as without the plugin.
! { dg-do run }
! { dg-options "-O2 -fcheck=bounds -fno-inline -fno-ipa-cp -ffp-contract=off -Wall -Wextra" }
! { dg-shouldfail "the last call is out of bounds" }
module checked
  implicit none
contains
  subroutine scale_by_three(n, a, b)
    integer, intent(in) :: n
    integer, intent(inout), contiguous :: a(:)
    integer, intent(in), contiguous :: b(:)
    integer :: i
    do i = 1, n ! { dg-optimized "cleave: .*removed . checks" }
      a(i) = b(i) * 3
    end do
  end subroutine
end module

program main
  use checked
  implicit none
  integer :: a(600), b(600), i, n
  b = [(i, i = 1, 600)]
  do n = 0, 600
    a = 0
    call scale_by_three(n, a, b)
    if (any(a(:n) /= 3 * b(:n)) .or. any(a(n + 1:) /= 0)) stop 1
  end do
  call scale_by_three(600, a, b(:590))
end program

! { dg-output "Index '591' of dimension 1 of array 'b' above upper bound of 590" }
