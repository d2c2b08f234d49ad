"""Loops over arrays of a few elements, whose sizes are all that bounds their trips.

GCC warns of any access that it sees to be out of bounds, even in a vector loop that never runs.
"""

from random import Random

from ..case import Case
from .program import chance

# OUT is the small array, and TABLE is as many rows of it.
BODIES = [
    "if (i >= m) fail(1, i); OUT[i] = p[i] + 1;",
    "if (i >= m) fail(1, i); q[i] = OUT[i] ^ p[i];",
    "OUT[i] = p[i] * 3; q[i + 1] = q[i] + p[i];",
    "OUT[i] = q[i] + 1; q[i + 1] = p[i] * p[i];",
    "uint32_t s = 0; for (int k = 0; k < m; k++) s += p[k] * TABLE[k][i]; OUT[i] = s;",
    "for (int k = 1; k < m; k++) TABLE[k][i] = TABLE[k - 1][i] + p[i];",
    "for (int k = 0; k < m; k++) OUT[i] += p[i + k];",
]


def generate(name: str, rng: Random) -> Case:
    c_type = rng.choice(["uint8_t", "uint8_t", "int8_t", "int16_t", "uint32_t"])
    size = rng.choice([2, 3, 5, 7, 10, 10, 12, 17, 20, 33])
    out, table = f"{c_type} {name}_out[{size}]", f"{c_type} {name}_table[{size}][{size}]"
    pointer = f"{c_type} *{'restrict ' * chance(rng, 0.3)}"
    signature = f"void {name}(int n, int m, {pointer}p, {pointer}q, {name}_record *record)"
    interface = f"""typedef struct {{ {c_type} out[{size}]; uint32_t after; }} {name}_record;
extern {out};
extern {table};
{signature};"""
    place = rng.choice([f"{name}_out", f"{name}_out", "record->out", "local"])
    body = rng.choice(BODIES).replace("OUT", place).replace("TABLE", f"{name}_table")
    head = "for (int i = 0; i < n; i++)" if chance(rng, 0.8) else "for (int i = n - 1; i >= 0; i--)"
    lines = [f"{head} {{ {body} }}"]
    if place == "local":
        lines.insert(0, f"{c_type} local[{size}] = {{0}};")
        lines.append(f"__builtin_memcpy({name}_out, local, sizeof local);")
    kernel = f"{out};\n{table};\n{signature} {{\n" + "".join(f"  {it}\n" for it in lines) + "}"
    driver = f"""  int n = traced("n", draw(0, {size}));
  int m = traced("m", one_in(2) ? {size} : draw(0, {size}));
  adopt({name}_out, sizeof {name}_out, BYTES);
  adopt({name}_table, sizeof {name}_table, BYTES);
  touch(1, 0), touch(1, n + m), touch(2, 0), touch(2, n), touch(3, 0);
  void *p = buffer(1, BYTES, sizeof({c_type}), 0), *q = buffer(2, BYTES, sizeof({c_type}), 0);
  {name}(n, m, p, q, buffer(3, BYTES, sizeof({name}_record), 0));
  return 1;"""
    return Case(name, interface, kernel, driver)
