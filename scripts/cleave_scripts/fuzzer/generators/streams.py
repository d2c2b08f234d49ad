"""Loops over streams: ring buffers, several exits, windows that a recurrence picks, cascades of
passes, histories that are appended to, and scatters.

Positions may begin outside their ring, masks need not be runs of bits, and steps may be zero. The
driver walks the same loops, so a buffer has only the elements that they touch.
"""

from random import Random

from ..case import Case
from .borders import Text
from .program import chance


def declare_position(rng: Random, text: Text, name: str, kind: str, first: str) -> tuple[str, str]:
    """Returns a subscript into a ring of `m` elements, and the statement that advances it."""
    size = rng.choice(["m", "m", "m", "64", "100"])
    size = f"({kind}){size}"
    by = rng.choice([1, 1, 1, 2])
    text.both(f"{kind} {name} = {first}; (void){name};")
    signed = kind in ("int", "long")
    carried = [
        f"if (++{name} == {size}) {name} = 0;",
        f"if (({name} += {by}) >= {size}) {name} = 0;",
        f"if (({name} += {by}) >= {size}) {name} -= {size};",
        f"{name} = {name} + 1 < {size} ? {name} + 1 : 0;",
        f"{name} = {name} == {size} - 1 ? 1 : {name} + 1;",
        f"{name} = ({name} + {by}) % {size};",
        f"{name} = ({name} + {by}) & ({size} - 1);",
        f"{name} = ({name} - 1) & ({size} - 1);",
        f"{name} = {name} == 0 ? {size} - 1 : {name} - 1;",
        f"if (--{name} < 0) {name} = {size} - 1;" if signed else f"{name}++;",
    ]
    derived = [
        f"({name} + i) % {size}",
        f"({name} + {by} * i) & ({size} - 1)",
        f"({name} - i) & ({size} - 1)",
        f"({name} + n - i) % {size}",
    ]
    return (name, rng.choice(carried)) if chance(rng, 0.7) else (rng.choice(derived), "")


def ring(rng: Random, text: Text) -> None:
    kind = rng.choice(["int", "int", "unsigned", "long", "size_t"])
    text.walk.append("require(m > 0);")
    at, advance = declare_position(rng, text, "at", kind, "e")
    other, second = declare_position(rng, text, "to", kind, "e + step * 40")
    if chance(rng, 0.6):
        other, second = at, ""
    text.loop(rng.choice(["int i = 0; i < n; i++", "int i = 0; i < n && i < 3 * m; i++"]))
    is_early = chance(rng, 0.3)
    text.both(advance if is_early else "")
    text.work("{} = {} + {};", ("out", "i"), ("in", "i"), ("w", at))
    if chance(rng, 0.8):
        text.work("{} = {} * 3;", ("w", other), (rng.choice(["out", "in"]), "i"))
    text.both(second if is_early else advance + second)
    text.both("}")
    text.kernel.append("observe(at), observe(to);")


def exits(rng: Random, text: Text) -> None:
    kind = rng.choice(["int", "int", "unsigned", "long", "size_t"])
    stops = ["i >= n", "j >= m", "i == m", "j + 2 > m", "i + e > 90", "e == 2", "j == 40"]
    text.both(f"{kind} i = 0, j = e; T total = 0;")
    text.loop(f"; i < ({kind})n; i++, j += {rng.choice(['1', '2', 'step'])}")
    for work in rng.sample(range(3), 3):
        if chance(rng, 0.5):
            stop = rng.choice(stops).replace(" m", f" ({kind})m").replace(" n", f" ({kind})n")
            text.both(f"if ({rng.choice(['', '', '(i & 1) && '])}{stop}) break;")
        if work == 0:
            text.work("{} = {} + {};", ("out", "i"), ("in", "j"), ("w", "i"))
        elif work == 1 and chance(rng, 0.5):
            text.work("{} = {} * 3;", ("w", "i + 1"), ("in", "i"))
        elif chance(rng, 0.3):
            text.work("total += {};", ("in", "i"))
    text.both("}")
    text.both("(void)total;")
    text.kernel.append("observe(i), observe(j), observe_real(total);")


def windows(rng: Random, text: Text) -> None:
    kind = rng.choice(["int", "int", "unsigned", "long"])
    text.both(f"{kind} at = e, phase = 0, made = 0;")
    stop = rng.choice(["at < n && made < 50", "made < n", "at < n && made < *limit", "made < 60"])
    text.loop(f"; {stop.replace('< ', f'< ({kind})')}; made++")
    if chance(rng, 0.2):
        text.both(rng.choice(["if (phase == 6) break;", "if (phase > 2 && at > 30) break;"]))
    start = rng.choice(["at", "at", "at + made", "at / 2"])
    text.kernel.append("T sum = 0;")
    text.loop("int k = 0; k < m; k++")
    taps = rng.choice(["phase * m + k", "k * 7 + phase", "k"])
    text.work("sum += {} * {};", ("w", taps), ("in", f"{start} {rng.choice('++-')} k"))
    text.both("}")
    text.work("{} = sum;", (rng.choice(["out", "out", "out", "in"]), "made"))
    if chance(rng, 0.15):
        text.both("if (made == 9) *limit = 20;")
    text.both(
        rng.choice(
            [
                "at += step, phase += 3; if (phase >= 7) phase -= 7, at++;",
                "phase += 5; at += phase / 3; phase %= 3;",
                "at += hops[phase]; phase = (phase + 1) & 3;",
                "if (phase) at += hops[phase]; phase = (phase + 1) & 3;",
                "if (phase & 1) at += step; else at++; phase = (phase * 3 + 1) % 7;",
            ]
        )
    )
    text.both("}")
    text.kernel.append("observe(at), observe(phase), observe(made);")


def moving_window(rng: Random, text: Text) -> None:
    """The window is a pointer, which the driver follows as an index."""
    text.kernel.append("T *from = in + e;")
    text.walk.append("long from = e; touch(2, 0), touch(2, e);")
    text.both("int phase = 0;")
    text.loop("int made = 0; made < n; made++")
    text.kernel.append("T sum = 0;")
    text.loop("int k = 0; k < m; k++")
    text.kernel.append("sum += from[k] * w[k];")
    text.walk.append("touch(2, from + k), touch(3, k);")
    text.both("}")
    text.work("{} = sum;", ("out", "made"))
    text.both(f"from += step; if ((phase += {rng.randint(1, 4)}) >= 5) phase -= 5, from++;")
    text.walk.append("touch(2, from);")
    text.both("}")


def cascade(rng: Random, text: Text) -> None:
    text.kernel.append("T *from = in;")
    text.loop(rng.choice(["int s = 0; s < m % 8; s++", "int s = 0; s < step + 2; s++"]))
    text.kernel.append("T state = 0;")
    text.loop("int i = 0; i < n; i++")
    read = rng.choice(["i", "i", "i + 1", "i - 1", "n - 1 - i"])
    text.kernel.append(f"T v = from[{read}] * w[s] + state;")
    text.walk.append(f"touch(s ? 1 : 2, {read}), touch(3, s);")
    text.work("{} = v; state = v / 2;", ("out", "i"))
    text.both("}")
    if chance(rng, 0.3):
        text.work("{} = state;", ("w", rng.choice(["s", "s + 1", "s + 9"])))
    text.kernel.append("from = out;")
    text.both("}")


def history(rng: Random, text: Text) -> None:
    ahead = rng.choice(["m - 1", "m - 1", "m", "m - 2", "m - step", "e"])
    text.loop("int o = 0; o < n; o++")
    for appends in rng.sample([True, False], 2):
        if appends:
            text.loop("int l = 0; l < step; l++")
            text.work("{} = {};", ("w", f"{ahead} + o * step + l"), ("in", "o * step + l"))
            text.both("}")
        else:
            text.kernel.append("T sum = 0;")
            text.loop("int k = 0; k < m; k++")
            text.work("sum += {} * {};", ("w", "o * step + k"), ("in", "k"))
            text.both("}")
            text.work("{} = sum;", ("out", "o"))
    text.both("}")


def scatter(rng: Random, text: Text) -> None:
    text.loop("int i = 0; i < n; i++")
    place = rng.choice(["(i * i + e) % 5", "(i * 7 + e) % 31", "(i >> 1) & 15", "hops[i & 3]"])
    gate = rng.choice(["", "", "if (i % 3) "])
    text.both(f"{gate}{{")
    text.work("{} = {} / 3 + {};", ("out", place), ("in", "i"), ("w", "i"))
    if chance(rng, 0.2):
        text.work("{} = {};", ("out", "(i * i) % 7"), ("in", "i"))
    text.both("}}")


SHAPES = {ring: 8, exits: 3, windows: 5, moving_window: 1, cascade: 2, history: 2, scatter: 2}


def generate(name: str, rng: Random) -> Case:
    element, contents = rng.choice(
        [("float", "FLOATS"), ("float", "FLOATS"), ("unsigned", "BYTES")]
    )
    text = Text()
    shape = rng.choices(list(SHAPES), list(SHAPES.values()))[0]
    shape(rng, text)
    only = rng.choice(["", "restrict "]) if shape in (ring, scatter) else ""
    arrays = ", ".join(f"{element} *{only}{it}" for it in ("out", "in", "w"))
    signature = f"void {name}(int n, int m, int e, int step, {arrays}, int *limit, const int *hops)"
    body = "\n  ".join(text.kernel).replace("T ", f"{element} ")
    unused = ", ".join(f"(void){it}" for it in ("n", "m", "e", "step", "limit", "hops"))
    kernel = f"{signature} {{\n  {unused};\n  {body}\n}}"
    walk = "\n  ".join(text.walk).replace("T ", f"{element} ")
    is_flat = shape in (ring, exits, scatter)
    side = "one_in(2) ? 64 << draw(0, 2) : draw(0, 300)" if is_flat else "draw(0, 20)"
    family = 0 if only else 1
    driver = f"""  static const int hops[] = {{2, 0, 3, 1}};
  int n = traced("n", {"draw_trips()" if is_flat else "draw_side()"}), m = traced("m", {side});
  int e = traced("e", one_in(8) ? draw(-3, m + 3) : draw(0, m));
  int step = traced("step", one_in(2) ? draw(-1, 5) : 1), most = traced("most", draw(0, 70));
  int limit[] = {{most}};
  {{ {walk} }}
  *limit = most;
  {element} *out = buffer(1, {contents}, sizeof *out, {family});
  {element} *in = buffer(2, {contents}, sizeof *in, {family});
  {name}(n, m, e, step, out, in, buffer(3, {contents}, sizeof *in, {family}), limit, hops);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
