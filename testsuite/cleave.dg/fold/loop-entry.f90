! `m > 0` always holds, but without that test GCC cannot count the inner loop, or jam the outer.
! { dg-options "-O3 -fplugin-arg-cleave-disable=distribute -fdump-tree-unrolljam-details" }

subroutine accumulate(m, n, k, rows, c, a, b)
  integer :: m, n, k, rows, status, i, j, l
  real :: c(rows, *), a(rows, *), b(rows, *), factor
  status = 0
  if (m < 0) then
    status = 1
  else if (n < 0) then
    status = 2
  else if (rows < max(1, m)) then
    status = 3
  end if
  if (status /= 0) then
    call complain(status)
    return
  end if
  if (m == 0 .or. n == 0) return
  do j = 1, n
    do l = 1, k
      factor = b(l, j)
      do i = 1, m ! { dg-bogus "removed a test" }
        c(i, j) = c(i, j) + factor * a(i, l)
      end do
    end do
  end do
end subroutine

! { dg-final { scan-tree-dump "applying unroll and jam" "unrolljam" { target x86_64-*-* } } }
