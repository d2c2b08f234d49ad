"""Addresses and bounds that come from memory: pointers to rows, indices, and cursors in members.

Rows may rise, fall, interleave with another table's, repeat or overlap. A table has only the
pointers that the loops load, and ends at an unmapped page.
"""

from random import Random

from ..case import Case
from .program import chance

# Lays out COUNT rows of WIDTH elements in MEMORY, which has room for twice as many. PHASE, 0 or 1,
# picks the half, or the turn where two tables alternate.
LAY_OUT = """#ifndef LAY_OUT
#define LAY_OUT(row, memory, count, width, order, phase) \\
  for (long r = 0; r < (count); r++) { \\
    long place = (order) == 0 ? r + (phase) * (count) : (order) == 1 ? 2 * r + (phase) \\
               : (order) == 2 ? (count) - 1 - r + (phase) * (count) \\
               : 2 * (r * 7 % (count)) + (phase); \\
    row = (memory) + place * (width); \\
    if (damaged && one_in(count)) \\
      row = (memory) + (one_in(2) ? draw(0, 2 * (count) - 1) * (width) \\
                                  : draw(0, (2 * (count) - 1) * (width))); \\
  }
#endif"""

# Each touches rows 0 to n - 1 of a and b, and no column past n - 1 or m - 1.
NESTS = [
    "for (int j = 0; j < m; j++) for (int i = 0; i < n; i++) A(i, j) += B(i, j) * v[j];",
    "for (int j = 0; j < m; j++) for (int i = 1; i < n; i++) A(i, j) = A(i - 1, j) * 3 + B(i, j);",
    "for (int j = 1; j < m; j++) for (int i = n - 2; i >= 0; i--) A(i, j) = A(i + 1, j - 1) + 1;",
    "for (int j = 0; j < m; j++) { T s = 0; for (int i = 0; i < n; i++) s += A(i, j); v[j] = s; }",
    "for (int i = 0; i < n; i++) { T s = 0; for (int j = 0; j < m; j++) s += A(i, j) * v[j];"
    " if (m > 0) B(i, 0) = s; }",
    "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) { T s = 0;"
    " for (int k = 0; k < n; k++) s += B(i, k) * B(k, j); A(i, j) = s; }",
    "for (int k = 0; k < n; k++) for (int i = k + 1; i < n; i++) for (int j = k; j < n; j++)"
    " A(i, j) -= B(i, k) * A(k, j);",
    "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) A(i, j) = B(j, i) + v[i];",
    "for (int j = 0; j < m; j++) for (int i = 0; i < n; i++) if (i > 0) A(i - 1, j) += B(i, j);",
    "for (int j = 0; j < m; j++) for (int i = 0; i <= n; i++) if (i < n && v[j] > 0) A(i, j) += 1;",
    "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++)"
    " if (B(i, j) > 0 && A(n / 2, j) > 0) A(i, j) = A(n / 2, j) + B(i, j);",
    # One row is fixed, and in the last two it may have left the table since it was taken from it.
    "for (int k = 0; k < n; k++) { for (int j = k + 1; j < n; j++) { T s = 0;"
    " for (int i = k; i < n; i++) s += A(i, k) * A(i, j); s += A(k, k);"
    " for (int i = k; i < n; i++) A(i, j) += s * A(i, k); } observe(k); }",
    "for (int k = 0; k < n; k++) { T *row = &A(k, 0); for (int j = 0; j < m; j++)"
    " for (int i = 0; i < n; i++) A(i, j) += row[j]; observe(k); }",
    "T *row = &A(n / 2, 0); if (m & 1) a->begin[n / 2] = b->begin[0];"
    " for (int j = 0; j < m; j++) for (int i = 0; i < n; i++) A(i, j) += row[j];",
    "T *row = &A(0, 0); a->begin[m % n] = a->begin[n - 1];"
    " for (int j = 0; j < m; j++) for (int i = 0; i < n; i++) row[j] += A(i, j);",
]


def generate_rows(name: str, rng: Random) -> Case:
    element, contents = rng.choice(
        [("float", "FLOATS"), ("double", "DOUBLES"), ("unsigned", "BYTES"), ("uint8_t", "BYTES")]
    )
    is_checked = chance(rng, 0.35)
    row = f"struct {name}_row"
    table = f"struct {name}_table"
    interface = f"""{LAY_OUT}
{row} {{ {element} *begin{", *end" if is_checked or chance(rng, 0.3) else ""}; }};
{table} {{ {row} *begin, *end; }};
void {name}(int n, int m, {table} *a, {table} *b, {element} *v);"""
    checks = """if (i >= (size_t)(t->end - t->begin)) fail(1, (long)i);
  if (j >= (size_t)(t->begin[i].end - t->begin[i].begin)) fail(2, (long)j);"""
    nest = rng.choice(NESTS).replace("T ", f"{element} ")
    nest = nest.replace("A(", f"*{name}_at(a, ").replace("B(", f"*{name}_at(b, ")
    kernel = f"""static inline {element} *{name}_at({table} *t, size_t i, size_t j) {{
  {checks if is_checked else ""}
  return t->begin[i].begin + j;
}}
void {name}(int n, int m, {table} *a, {table} *b, {element} *v) {{
  (void)m, (void)b, (void)v;
  {nest}
}}"""
    shorten = """for (int t = 0; t < 2; t++) {
    for (long r = 0; r < n; r++)
      tables[t].begin[r].end =
          tables[t].begin[r].begin + (fails && one_in(n) ? draw(0, width) : width);
    if (fails && one_in(3))
      tables[t].end -= draw(0, n);
  }"""
    driver = f"""  long n = traced("n", draw_side()), m = traced("m", draw_side());
  long width = (n > m ? n : m) + draw(0, 1), order = traced("order", draw(0, 3));
  int damaged = traced("damaged", one_in(4)), fails = one_in(4);
  require(n > 0 && n <= 70 && width <= 70);
  touch(1, 0), touch(1, 2 * n * width), touch(2, 0), touch(2, width);
  {element} *memory = buffer(1, {contents}, sizeof *memory, 1);
  {table} tables[2];
  for (int t = 0; t < 2; t++) {{
    tables[t].begin = unobserved(3 + t, n * sizeof({row}));
    tables[t].end = tables[t].begin + n;
    LAY_OUT(tables[t].begin[r].begin, memory, n, width, order, t)
  }}
  {shorten if is_checked else "(void)fails;"}
  {name}(n, m, tables, tables + !one_in(8), buffer(2, {contents}, sizeof *memory, 1));
  return 1;"""
    return Case(name, interface, kernel, driver)


def generate_gather(name: str, rng: Random) -> Case:
    """Every value that is stored is a valid index, since a store may land in the index array."""
    index = rng.choice(
        ["at[i]", "at[i]", "at[i] + 1", "at[i + 1]", "at[i] + at[i + 1]", "at[i] + i"]
    )
    is_checked = chance(rng, 0.4)
    lines = ["if (i >= end - at) fail(1, i);"] if is_checked and chance(rng, 0.8) else []
    lines.append(f"int k = {index};")
    if is_checked:
        lines.append("if ((size_t)k >= size) fail(2, k);")
    lines.append(
        rng.choice(
            [
                "a[i] = (x[k] * 3 + b[i]) & 31; b[i] = (a[i] + x[k]) & 31;",
                "a[i + 1] = (a[i] + x[k]) & 31; b[i] = x[k] * 5 & 31;",
                "if (b[i] & 1) a[i] = x[k] & 31;",
                "x[k] = (x[k] + b[i]) & 31;",
                "a[i] = x[k] & 31; at[i + 1] = b[i] & 31;",
            ]
        )
    )
    signature = f"void {name}(int n, size_t size, int *at, int *end, int *x, int *a, int *b)"
    kernel = f"""{signature} {{
  (void)size, (void)end, (void)a, (void)b;
  for (int i = 0; i < n; i++) {{ {" ".join(lines)} }}
}}"""
    driver = f"""  long n = traced("n", draw_trips()), size = n + 2 * INDEX_RANGE;
  for (int slot = 1; slot <= 4; slot++)
    touch(slot, 0), touch(slot, slot == 2 ? size : n);
  int *at = buffer(1, INDICES, sizeof(int), 1), *x = buffer(2, INDICES, sizeof(int), 1);
  int *a = buffer(3, INDICES, sizeof(int), 1), *b = buffer(4, INDICES, sizeof(int), 1);
  {name}(n, one_in(4) ? draw(0, size) : size, at, at + (one_in(5) ? draw(0, n) : n + 1), x, a, b);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)


def generate_cursor(name: str, rng: Random) -> Case:
    """In some trials the loop reads its own cursor through `from`, or stores over its limit."""
    count = rng.choice(["size_t", "unsigned", "int"])
    writer = f"struct {name}_writer"
    by_pointer = chance(rng, 0.3)
    put = "*w->next++ = {};" if by_pointer else "w->data[w->used++] = {};"
    lines = [put.format(f"from[i] + {k}") for k in range(rng.randint(1, 2))]
    if chance(rng, 0.3):
        lines.insert(0, "if (w->used >= w->room) fail(1, i);")
    lines.append(
        rng.choice(["", "", "total += w->used;", "if (from[i] & 1) w->used++;", "w->seen += 2;"])
    )
    signature = f"void {name}({writer} *w, const uint8_t *from, int n)"
    interface = f"{writer} {{ {count} room, used, seen; uint8_t *data, *next; }};\n{signature};"
    kernel = f"""{signature} {{
  uint64_t total = 0;
  for (int i = 0; i < n; i++) {{ {" ".join(lines)} }}
  observe(total);
}}"""
    driver = f"""  static {writer} w;
  int is_own = one_in(4);
  long n = traced("n", is_own ? draw(0, 3 * sizeof w.used) : draw_trips());
  touch(1, 0), touch(1, 3 * n + 3), touch(2, 0), touch(2, n);
  uint8_t *data = buffer(1, BYTES, 1, 1), *from = buffer(2, BYTES, 1, 1);
  w = ({writer}){{one_in(4) ? draw(0, n) : 3 * n + 4, draw(0, 3), 0, data, data}};
  if (is_own && one_in(2))
    from = (uint8_t *)&w;
  else if (is_own && n < 2)
    w.data = w.next = (uint8_t *)&w.room, w.used = 0;
  uint8_t *first = w.next;
  {name}(&w, from, n);
  observe(w.room), observe(w.used), observe(w.seen), observe(w.next - first);
  return 1;"""
    return Case(name, interface, kernel, driver)
