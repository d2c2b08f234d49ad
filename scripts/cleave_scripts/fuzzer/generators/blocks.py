"""Routines that take matrices with leading dimensions, called on blocks of one matrix."""

from random import Random

from ..case import Case

# None goes past row n - 1 or column m - 1, or touches a square wider than the lesser of those.
NESTS = [
    "for (int j = 0; j < m; j++) for (int i = 0; i < n; i++) A(i, j) += B(i, j) * 3;",
    "for (int i = 0; i < n; i++) for (int j = m - 1; j >= 0; j--) A(i, j) = B(i, j) + 1;",
    "for (int j = 1; j < m; j++) for (int i = n - 1; i > 0; i--)"
    " A(i, j) = B(i - 1, j) + B(i, j - 1);",
    "for (int k = 0; k < s; k++) for (int i = 0; i < n; i++) for (int j = 0; j < m; j++)"
    " A(i, j) += B(i, k) * B(k, j);",
    "for (int i = 0; i < s; i++) for (int j = 0; j <= i; j++) A(i, j) = B(j, i);",
]


def generate(name: str, rng: Random) -> Case:
    element, contents = rng.choice([("double", "DOUBLES"), ("unsigned", "BYTES")])
    size = rng.choice(["int", "long"])
    signature = f"void {name}(int n, int m, {element} *a, {size} lda, {element} *b, {size} ldb)"
    kernel = f"""#define A(i, j) a[(i) * lda + (j)]
#define B(i, j) b[(i) * ldb + (j)]
{signature} {{
  int s = n < m ? n : m;
  (void)s;
  {rng.choice(NESTS)}
}}
#undef A
#undef B"""
    driver = f"""  long n = traced("n", draw(0, 24)), m = traced("m", draw(0, 24));
  long pitch = traced("pitch", 2 * m + draw(-2, 3)), other = pitch + (one_in(6) ? draw(-1, 1) : 0);
  long apart = traced("apart", draw(-2, 2) * pitch + (one_in(2) ? m : -m) + draw(-2, 2));
  require(pitch > 0 && other > 0);
  long margin = 3 * pitch + m + 2;
  touch(1, -margin), touch(1, n * (pitch + 1) + m + margin);
  {element} *a = buffer(1, {contents}, sizeof *a, 0);
  {name}(n, m, a, pitch, a + apart, other);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
