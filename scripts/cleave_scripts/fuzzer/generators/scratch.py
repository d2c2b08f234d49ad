"""Nests whose iterations share a scratch array, and some in which it only looks like one."""

from random import Random

from ..case import Case
from .program import chance

# W(k) is the array, for k from 0 to m - 1. A(k) and B(k) are in column i of their matrices.
FILLS = [
    "for (int k = 0; k < m; k++) W(k) = A(k) + B(k);",
    "for (int k = m - 1; k >= 0; k--) W(k) = A(k) * 3;",
    "W(0) = B(0); for (int k = 1; k < m; k++) W(k) = W(k - 1) + A(k);",
    "W(m - 1) = 1; for (int k = m - 2; k >= 0; k--) { W(k) = A(k) - W(k + 1); B(k) += W(k); }",
    "for (int k = 0; k < m; k++) { W(k) = 0; if (A(k) > B(k)) W(k) = A(k); }",
    # Each of these leaves something of an earlier iteration.
    "for (int k = 1; k < m; k++) W(k) = W(k - 1) + A(k);",
    "for (int k = 0; k < m; k++) W(k) += A(k);",
    "for (int k = 0; k < m; k++) if (A(k) > B(k)) W(k) = A(k);",
    "for (int k = 0; k < m - 1; k++) W(k) = W(k + 1) + A(k);",
    "for (int k = 0; k < m && k < n - i; k++) W(k) = A(k);",
    "for (int k = 0; k < m; k += 2) W(k) = A(k);",
]
USES = [
    "for (int k = m - 2; k >= 0; k--) A(k) += W(k) * A(k + 1);",
    "for (int k = 1; k < m; k++) A(k) = A(k - 1) + W(k) - W(k - 1);",
    "{ T s = 0; for (int k = 0; k < m; k++) s += W(m - 1 - k) * B(k); A(0) = s; }",
    "for (int k = 1; k < m; k++) W(k) += W(k - 1); B(0) = W(m - 1);",
    "for (int k = 0; k < m; k++) if (k > i) B(k) = W(k);",
]


def generate(name: str, rng: Random) -> Case:
    element, contents = rng.choice(
        [("float", "FLOATS"), ("double", "DOUBLES"), ("unsigned", "BYTES"), ("uint8_t", "BYTES")]
    )
    place = rng.choice(["[k * n + i]", "[k * n + i]", "[i * m + k]"])
    parts = [rng.choice(FILLS[:5] if chance(rng, 0.6) else FILLS), rng.choice(USES)]
    if chance(rng, 0.3):
        parts += [rng.choice(FILLS).replace("W(", "V("), rng.choice(USES).replace("W(", "V(")]
    if chance(rng, 0.15):
        parts.insert(rng.randrange(len(parts) + 1), "if (i == stop) break;")
    body = " ".join(parts).replace("T ", f"{element} ")
    signature = (
        f"void {name}(int n, int m, int stop, {', '.join(f'{element} *{it}' for it in 'abwv')})"
    )
    kernel = f"""#define A(K) a{place.replace("k", "(K)")}
#define B(K) b{place.replace("k", "(K)")}
#define W(K) w[K]
#define V(K) v[K]
{signature} {{
  (void)stop, (void)b, (void)v;
  for (int i = 0; i < n; i++) {{ {body} }}
}}
#undef A
#undef B
#undef W
#undef V"""
    driver = f"""  long n = traced("n", draw_side()), m = traced("m", draw_side());
  require(n > 0 && m > 0 && n * m < 6000);
  for (int slot = 1; slot <= 4; slot++)
    touch(slot, 0), touch(slot, slot <= 2 ? n * m - 1 : m - 1);
  {element} *at[4];
  for (int slot = 1; slot <= 4; slot++)
    at[slot - 1] = buffer(slot, {contents}, sizeof **at, 1);
  {name}(n, m, draw(0, 2 * n), at[0], at[1], at[2], at[3]);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
