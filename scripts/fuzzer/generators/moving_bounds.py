"""Loops that read a size from memory which, in some trials, one of their own stores overwrites.

Hoisting such a load is right only behind a guard. Every value stored is a valid size.
"""

from random import Random

from ..case import Case
from .program import chance

LARGEST = 511


def generate(name: str, rng: Random) -> Case:
    size_type = rng.choice(["int", "unsigned", "size_t"])
    bound, check = rng.choice([("*size", ""), ("n", "i"), ("*size", "i + 1"), ("n", "n - 1 - i")])
    checked = "size[1]" if bound == "*size" else "*size"
    lines = [
        f"a[i + {rng.randint(0, 2)}] = (b[i] ^ {rng.randint(0, 99)}) & {LARGEST};",
        "c[i + 1] = c[i] * 0.5f + 1;",
        rng.choice(["total += b[i];", "total = total * 3 + *size;", "b[i] += *size;"]),
    ]
    if chance(rng, 0.3):
        lines[0] = f"if (b[i] & 2) {lines[0]}"
    if chance(rng, 0.3):
        lines.append("total ^= cursor; cursor += *size;")
    if chance(rng, 0.3):
        lines.append("total += b[previous]; previous = i;")
        check = rng.choice([check, ""])
    if check:
        lines.append(f"if ({check} >= {checked}) fail(1, i);")
    rng.shuffle(lines)
    arguments = f"{size_type} n, {size_type} *size, {size_type} *a, unsigned *b, float *c"
    body = "".join(f"    {line}\n" for line in lines)
    kernel = f"""void {name}({arguments}) {{
  unsigned total = 0;
  {size_type} cursor = 0, previous = n;
  for ({size_type} i = 0; i < {bound}; i++) {{
{body}  }}
  observe(total);
}}"""
    driver = f"""  for (int slot = 1; slot <= 4; slot++)
    touch(slot, 0), touch(slot, {LARGEST} + 4);
  {size_type} *a = buffer(1, BYTES, sizeof *a, 0), *size = buffer(2, BYTES, sizeof *size, 0);
  long n = traced("n", draw(0, {LARGEST}));
  if (one_in(2))
    size = a + traced("size at", one_in(3) ? draw(0, n) : (one_in(2) ? 0 : n) + draw(0, 2));
  size[0] = one_in(4) ? draw(0, n) : n;
  size[1] = n + draw(0, 3);
  unsigned *b = buffer(3, BYTES, sizeof *b, 0);
  {name}(n, size, a, b, buffer(4, FLOATS, sizeof(float), 0));
  return 1;"""
    return Case(name, f"void {name}({arguments});", kernel, driver)
