! DO CONCURRENT gains what the plain loops do.
! { dg-do run }
! { dg-options "-O2 -ffp-contract=off -fplugin-arg-cleave-force" }
! { dg-require-effective-target fortran }
subroutine sums(n, a, s)
  integer :: n, j, k
  real :: a(n, n), s(n)
  do concurrent (j = 1:n) ! { dg-optimized "cleave: " "" { target *-*-* } 0 }
    s(j) = 0
    do k = 1, n
      s(j) = s(j) * 0.5 + a(j, k)
    end do
  end do
end subroutine

program check
  integer, parameter :: n = 37
  real :: a(n, n), s(n)
  real, volatile :: expected
  integer, volatile :: j, k, side
  call random_number(a)
  side = n
  call sums(side, a, s)
  do j = 1, n
    expected = 0
    do k = 1, n
      expected = expected * 0.5 + a(j, k)
    end do
    if (expected /= s(j)) stop 1
  end do
end program
