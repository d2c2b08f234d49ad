"""Nests over whole rows that lie end to end, some with an inner loop that is often idle."""

from random import Random

from ..case import Case

STEPS = [
    "sum += a[i * m + j] * w[j];",
    "sum = sum / 2 + a[i * m + j];",
    "sum += a[i * m + j] * b[i * m + j];",
    "w[j] += a[i * m + j] * sum;",
    "sum = sum / 2 + a[i * m + j], b[i * m + j] = sum;",
]
# The inner loop changes none of these.
CONDITIONS = ["key < limit", "key & 1 && limit > 2", "key > 1 || limit == 3"]


def generate(name: str, rng: Random) -> Case:
    element, contents = rng.choice([("double", "DOUBLES"), ("unsigned", "BYTES")])
    step = rng.choice(STEPS)
    if rng.random() < 0.5:
        step = f"if ({rng.choice(CONDITIONS)}) {step}"
        # With either of these the loop is not idle.
        step += rng.choice(["", "", " else sum += 1;", " sum += w[j];"])
    signature = (
        f"void {name}(int n, int m, int limit, const unsigned char *keys,"
        f" {element} *a, {element} *b, {element} *w, {element} *y)"
    )
    kernel = f"""{signature} {{
  (void)limit, (void)b, (void)w;
  for (int i = 0; i < n; i++) {{
    int key = keys[i] % 8;
    {element} sum = y[i] + key;
    for (int j = 0; j < m; j++) {{ {step} }}
    y[i] = sum;
  }}
}}"""
    driver = f"""  long n = traced("n", draw(0, 70)), m = traced("m", draw(0, 40));
  long ends[] = {{n, n * m, n * m, m, n}};
  for (int array = 0; array < 5; array++)
    touch(array, 0), touch(array, ends[array] > 0 ? ends[array] - 1 : 0);
  unsigned char *keys = buffer(0, BYTES, 1, 0);
  {element} *p[5];
  for (int array = 1; array < 5; array++)
    p[array] = buffer(array, {contents}, sizeof *p[0], 0);
  {name}(n, m, draw(0, 8), keys, p[1], one_in(8) ? p[1] : p[2], p[3], p[4]);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
