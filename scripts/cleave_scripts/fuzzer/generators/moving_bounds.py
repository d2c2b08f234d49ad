"""Loops and nests that load a size which, in some trials, one of their own stores overwrites.

Hoisting such a load is right only behind a guard. Every value stored is a valid size.
"""

from random import Random

from ..case import Case
from .program import chance

LARGEST = 511
# A nest's sizes are at most this: the number of rows and of columns, an offset and a divisor.
LARGEST_SIDE = 15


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


def generate_nest(name: str, rng: Random) -> Case:
    """The divisor may be zero until a store at the start of a row has set it."""
    size_type = rng.choice(["int", "unsigned", "size_t"])
    rows = rng.choice(["n", "size[0]"])
    columns = rng.choice(["size[1]", "size[1]", "n", "size[1] / size[3]"])
    at = rng.choice(["j", "j + size[2]", "j * size[2]", "i * size[2] + j", "j + n / size[3]"])
    odd = f"({{}} & {LARGEST_SIDE}) | 1"
    body = [rng.choice([f"c[{at}] = c[{at}] * 0.5f + i;", f"total = total * 3 + b[{at}];"])]
    if chance(rng, 0.5):
        body.append(f"a[{rng.choice(['j', 'i', 'i + j'])}] = {odd.format('b[j]')};")
    if chance(rng, 0.25):
        body.append(f"if (j >= size[2] + {rng.randint(0, 9)}) fail(1, j);")
    rng.shuffle(body)
    loop = f"for ({size_type} j = 0; j < {columns}; j++) {{ {' '.join(body)} }}"
    gate = rng.choice(["", "", "if (size[2] & 2) ", "if (size[3] > 4) "])
    last = rng.choice(["", "b[i] = total;", f"a[i + 1] = {odd.format('total')};"])
    signature = (
        f"void {name}({size_type} n, {size_type} *size, {size_type} *a, unsigned *b, float *c)"
    )
    kernel = f"""{signature} {{
  unsigned total = 0;
  for ({size_type} i = 0; i < {rows}; i++) {{
    a[{rng.choice(["i", "0"])}] = {odd.format("b[i]")};
    {gate}{loop}
    {last}
  }}
  observe(total);
}}"""
    driver = f"""  for (int slot = 1; slot <= 4; slot++)
    touch(slot, 0), touch(slot, {(LARGEST_SIDE + 1) ** 2});
  {size_type} *a = (({size_type} *)buffer(1, BYTES, sizeof *a, 0)) + 4;
  {size_type} *size = buffer(2, BYTES, sizeof *size, 0);
  if (one_in(2))
    size = a + traced("size at", one_in(2) ? draw(-4, 0) : draw(0, 2 * {LARGEST_SIDE}));
  for (int which = 0; which < 4; which++)
    size[which] = traced("size", draw(which == 3 && size + 3 != a, {LARGEST_SIDE}));
  if (size + 3 == a && one_in(2))
    size[3] = traced("divisor", 0);
  long n = traced("n", draw(0, {LARGEST_SIDE}));
  unsigned *b = buffer(3, BYTES, sizeof *b, 0);
  {name}(n, size, a, b, buffer(4, FLOATS, sizeof(float), 0));
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
