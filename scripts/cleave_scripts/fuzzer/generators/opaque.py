"""Loops around an inner loop that cannot be counted beforehand, with work before and after it."""

from random import Random

from ..case import Case
from .program import chance

# Each sets `first`, to less than 32, and `key`.
LEADS = [
    "first = (a[i] * 7 + b[i] * b[i]) & 31; key = a[i] * b[i];",
    "key = 0; for (int k = 0; k < m; k++) key += a[i + k] * b[k]; first = key & 31;",
    "first = a[i] * a[i] & 31; b[i] = key = b[i] * a[i] + 1;",
    "first = (carry + a[i]) & 31; key = b[i] * b[i];",
]
# None leaves the 40 elements of `table`. What they store there is a valid index too.
SCANS = [
    "for (int c = first; c < first + (int)(key & 7); c++) best = best * 3 + table[c];",
    "for (at = first; at > 0 && table[at] > (key & 31); at--) best += table[at];",
    "for (at = 39; at > 0 && table[at - 1] > first; at--) table[at] = table[at - 1];"
    " table[at] = first;",
    "for (int c = 0; c < 40; c++) { if (table[c] == first) { at = c; break; }"
    " if (table[c] == (key & 31)) { best = 77; break; } }",
    "for (int c = first; c < 33; c++) for (unsigned d = 0; d < (table[c] & 3); d++) best += d + c;",
    "for (unsigned c = 0; c < (key & 3); c++) table[c]++;",
    "for (unsigned c = 0; c < (table[0] & 3); c++) b[i + c] += 1;",
    "for (unsigned bits = key; bits; bits >>= 3) carry += bits & 1;",
]
ENDS = [
    "out[i] = best + at;",
    "out[i] = (best + at) * a[i] * key;",
    "if (best & 1) out[i] = at;",
    "carry += best + at; out[i] = key;",
    "a[i + 1] += best; out[i] = at;",
]


def generate(name: str, rng: Random) -> Case:
    scans = [rng.choice(SCANS) for _ in range(rng.choice([1, 1, 2]))]
    scans = [f"if (key & 4) {{ {scan} }}" if chance(rng, 0.3) else scan for scan in scans]
    is_apart = chance(rng, 0.7)
    pointer = "unsigned *restrict" if is_apart else "unsigned *"
    arrays = ", ".join(f"{pointer} {it}" for it in ("a", "b", "table", "out"))
    signature = f"void {name}(int n, int m, {arrays})"
    kernel = f"""{signature} {{
  unsigned carry = 0;
  (void)m, (void)table;
  for (int i = 0; i < n; i++) {{
    unsigned first, key, best = 0, at = 0;
    {rng.choice(LEADS)}
    {" ".join(scans)}
    {rng.choice(ENDS)}
    (void)first, (void)key;
  }}
  observe(carry);
}}"""
    driver = f"""  long n = traced("n", draw_trips()), m = traced("m", draw(0, 20));
  unsigned *at[4];
  for (int slot = 1; slot <= 4; slot++) {{
    touch(slot, 0), touch(slot, slot == 3 ? 39 : n + m + 3);
    at[slot - 1] = buffer(slot, INDICES, sizeof **at, {0 if is_apart else 1});
  }}
  {name}(n, m, at[0], at[1], at[2], at[3]);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
