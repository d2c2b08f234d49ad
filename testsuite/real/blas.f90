! blas ROUTINE TRANSPOSES N CALLS: calls a routine on N by N matrices, and prints a hash of the result.
program blas
  implicit none
  character(16) :: routine, transposes, word
  character :: ta, tb
  integer :: n, calls, i, j
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  complex(8), allocatable :: za(:, :), zb(:, :), zc(:, :)
  complex(8), parameter :: alpha = (0.7d0, 0.2d0), beta = (0.5d0, -0.1d0)

  call get_command_argument(1, routine)
  call get_command_argument(2, transposes)
  call get_command_argument(3, word)
  read (word, *) n
  call get_command_argument(4, word)
  read (word, *) calls
  ta = transposes(1:1)
  tb = transposes(2:2)

  ! The heavy diagonal keeps the triangular solutions finite.
  a = reshape([((sin(i + 0.37d0 * j * j) + merge(n, 0, i == j), i = 1, n), j = 1, n)], [n, n])
  b = cos(3 * a)
  c = a - b
  za = cmplx(a, b, 8)
  zb = cmplx(b, c, 8)
  zc = cmplx(c, a, 8)

  do i = 1, calls
    select case (routine)
    case ('dgemm')
      call dgemm(ta, tb, n, n, n, alpha%re, a, n, b, n, beta%re, c, n)
    case ('dgemv')
      call dgemv(ta, n, n, alpha%re, a, n, b, 1, beta%re, c, 1)
    case ('dger')
      call dger(n, n, alpha%re, a, 1, b, 1, c, n)
    case ('dsymm')
      call dsymm('L', 'U', n, n, alpha%re, a, n, b, n, beta%re, c, n)
    case ('dsyrk')
      call dsyrk('U', ta, n, n, alpha%re, a, n, beta%re, c, n)
    case ('dsyr2k')
      call dsyr2k('U', ta, n, n, alpha%re, a, n, b, n, beta%re, c, n)
    case ('dtrmm')
      c = b
      call dtrmm('R', 'U', ta, 'N', n, n, alpha%re, a, n, c, n)
    case ('dtrsm')
      c = b
      call dtrsm('L', 'U', ta, 'N', n, n, alpha%re, a, n, c, n)
    case ('zgemm')
      call zgemm(ta, tb, n, n, n, alpha, za, n, zb, n, beta, zc, n)
    case default
      error stop 'the routines are dgemm, dgemv, dger, dsymm, dsyrk, dsyr2k, dtrmm, dtrsm and zgemm'
    end select
  end do
  write (*, '(z16)') hash(c), hash(zc%re), hash(zc%im)

contains

  ! Each element is rotated by its position, so that equal errors do not cancel.
  integer(8) function hash(matrix)
    real(8), intent(in) :: matrix(:, :)
    integer(8) :: bits(size(matrix))
    integer :: k
    bits = transfer(matrix, bits)
    hash = iparity([(ishftc(bits(k), mod(k, 63)), k = 1, size(bits))])
  end function
end program
