"""Loops that store floats where integers were, as C allows for allocated storage.

Types say that an integer load cannot see an earlier float store. They do not say that the store
may move ahead of the load, or of an integer store. GCC's own loop distribution
takes them to say so, and miscompiles some of these valid programs at -O3, so they turn it off.
"""

from random import Random

from ..case import Case
from .program import chance


def generate(name: str, rng: Random) -> Case:
    ahead = rng.randint(0, 3)
    # A recurrence holds its statement back, so that the other is likely to overtake it.
    on_words = rng.choice(
        ["out[i + 1] = out[i] * 3 + {};", "{} = i * 5u;", "{} = hash = hash * 3 + out[i];"]
    )
    on_reals = rng.choice(["reals[i] = level = level * 0.5f + in[i];", "reals[i] = in[i] * 2;"])
    lines = [on_words.format(f"words[i + {ahead}]"), on_reals]
    if ahead and chance(rng, 0.7):
        lines.reverse()
    if chance(rng, 0.3):
        lines.insert(rng.randint(0, 2), "in[i + 1] = in[i + 1] * 0.25f + in[i] * 0.5f;")
    signature = f"void {name}(int n, unsigned *words, float *reals, unsigned *out, float *in)"
    body = "".join(f"    {line}\n" for line in lines)
    kernel = f"""__attribute__((optimize("no-tree-loop-distribution")))
{signature} {{
  float level = 1;
  unsigned hash = 1;
  for (int i = 0; i < n; i++) {{
{body}  }}
}}"""
    driver = f"""  int n = traced("n", draw_trips());
  for (int slot = 1; slot <= 4; slot++)
    touch(slot, 0), touch(slot, n + {ahead});
  void *words = buffer(1, BYTES, 4, 0), *out = buffer(3, BYTES, 4, 0);
  void *reals = traced("reused", one_in(2)) ? words : buffer(2, FLOATS, 4, 0);
  {name}(n, words, reals, out, buffer(4, FLOATS, 4, 0));
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
