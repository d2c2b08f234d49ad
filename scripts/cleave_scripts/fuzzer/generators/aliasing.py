"""Valid programs in which types and `restrict` say less about overlap than they seem to."""

from random import Random

from ..case import Case
from .program import chance

# Holds its statement in a scalar loop, so that the others are worth a loop of their own.
RECURRENCE = "r[i + 1] = r[i] + x[i];"


def _buffers(**sizes: tuple[str, str]) -> str:
    """Driver code that allocates each array, given its element type and its number of elements."""
    return "".join(
        f"  touch({slot}, 0), touch({slot}, {count} - 1);\n"
        f"  {c_type} *{name} = buffer({slot}, BYTES, sizeof({c_type}), 0);\n"
        for slot, (name, (c_type, count)) in enumerate(sizes.items(), 1)
    )


def _word(rng: Random) -> str:
    """Vectors pay only if there is some work."""
    factors = ["(v * v + t)", "(v ^ t)", f"(v + {rng.randint(1, 99)})", "(v >> 3)", "(t >> 2)"]
    return " * ".join(rng.sample(factors, rng.randint(1, 4)))


def _view(rng: Random, name: str, element: str) -> str:
    """A statement that reads or writes some of ELEMENT, a word, as another type."""
    byte = f"((unsigned char *)&{element})[{rng.choice([0, 0, 1, 3])}]"
    half = f"(({name}_half *)&{element})[{rng.choice([0, 0, 1])}]"
    stores = [
        f"{byte} = t;",
        f"{byte} = t;",
        f"{half} = v;",
        f"__builtin_memcpy(&{element}, &t, 2);",
    ]
    loads = [f"t += {byte};", f"v ^= {half};", f"v += *({name}_real *)&{element} > 0;"]
    return rng.choice(stores if chance(rng, 0.7) else loads)


def generate_mixed(name: str, rng: Random) -> Case:
    """Each iteration stores a group of words, and uses some of them as other types in between."""
    group = rng.choice([1, 2, 2, 2, 3, 4])
    words = [f"w[{group} * i + {member}]" for member in range(group)]
    lines = [f"{word} = {_word(rng)};" for word in words]
    for _ in range(rng.randint(1, 2)):
        member = rng.randrange(group)
        word = words[member] if chance(rng, 0.85) else f"w[{group} * (i + 1)]"
        lines.insert(member + chance(rng, 0.8), _view(rng, name, word))
    if chance(rng, 0.4):
        lines.append("y[i] = t + v;")
    lines.insert(rng.choice([0, len(lines)]), RECURRENCE)
    pointer = "uint32_t *restrict" if chance(rng, 0.7) else "uint32_t *"
    signature = f"void {name}(int n, {', '.join(f'{pointer} {array}' for array in 'wxyr')})"
    interface = f"""typedef uint16_t __attribute__((may_alias)) {name}_half;
typedef float __attribute__((may_alias)) {name}_real;
{signature};"""
    body = "".join(f"    {line}\n" for line in lines)
    kernel = f"""{signature} {{
  for (int i = 0; i < n; i++) {{
    uint32_t t = x[i], v = y[i];
{body}  }}
}}"""
    column = "uint32_t", "n + 1"
    driver = f"""  int n = traced("n", draw_trips());
{_buffers(w=("uint32_t", f"{group} * n + 1"), x=column, y=column, r=column)}\
  {name}(n, w, x, y, r);
  return 1;"""
    return Case(name, interface, kernel, driver)


def generate_punned(name: str, rng: Random) -> Case:
    """A block starts with a real, whose bits the loop takes as the word before its first."""
    word, real = rng.choice([("uint32_t", "float"), ("uint32_t", "float"), ("uint64_t", "double")])
    first = rng.choice(
        [
            "__builtin_memcpy(&previous, words, sizeof previous);",
            f"previous = *({name}_any *)words;",
            f"previous = (({name}_packed *)words)->value;",
        ]
    )
    load = rng.choice(["x = words[i];"] * 3 + ["__builtin_memcpy(&x, words + i, sizeof x);"])
    store = rng.choice(
        ["out[i - 1] = {};"] * 3 + ["y = {}; __builtin_memcpy(out + i, &y, sizeof y);"]
    )
    lines = [load, store.format(rng.choice(["x ^ previous", "x - previous * 3"])), "previous = x;"]
    if chance(rng, 0.3):
        lines.append("total = total * 3 + x;")
    count = rng.choice(["n", "33", "65", "130"])
    out = f"{word} *{'restrict ' * chance(rng, 0.7)}out"
    signature = f"void {name}(int n, {word} *words, {real} *header, {real} scale, {out})"
    interface = f"""typedef {word} __attribute__((may_alias)) {name}_any;
typedef struct __attribute__((packed, may_alias)) {{ {word} value; }} {name}_packed;
{signature};"""
    body = "".join(f"    {line}\n" for line in lines)
    kernel = f"""{signature} {{
  {word} previous, x, y, total = 0;
  *header = scale;
  {first}
  for (int i = 1; i < {count}; i++) {{
{body}  }}
  {rng.choice(["*header = 0;", "*header = 0;", "*header += 1;", ""])}
  observe(total);
}}"""
    array = word, f"{count} + 1"
    driver = f"""  int n = traced("n", draw_trips());
{_buffers(words=array, out=array, other=(real, "1"))}\
  {name}(n, words, traced("punned", draw(0, 3)) ? ({real} *)words : other, draw(1, 99), out);
  return 1;"""
    return Case(name, interface, kernel, driver)


def generate_restricted(name: str, rng: Random) -> Case:
    """A helper computes each line of a table from the one before, through `restrict` pointers.

    That holds within each call, but not between the iterations that the calls become.
    """
    side = rng.choice([16, 40, 64])
    # From one element of a line to the next, and from line to line.
    along, across = rng.choice([(side, 1), (side, 1), (1, side)])
    reads = [f"from[(j + {rng.randint(0, 1)}) * {along}]", f"from[j * {along}]"]
    work = f"to[j * {along}] {rng.choice(['=', '=', '+='])} {reads[0]} * 3 + {reads[1]};"
    loop = f"for (int j = 0; j < n - 1; j++) {work}"
    helper = f"{name}_line"
    parameters = "uint32_t *restrict to, const uint32_t *restrict from"
    line = f"a + (i + 1) * {across}, a + i * {across}"
    style = rng.choice(["recursive", "recursive", "inlined", "twice", "element"])
    if style == "recursive":
        parameters += ", int n, int left"
        body = f"{loop}\n  if (left > 1) {helper}(to + {across}, to, n, left - 1);"
        calls = f"{helper}(a + {across}, a, n, lines);"
    elif style == "element":
        parameters += ", int j"
        body = work
        calls = (
            f"for (int i = 0; i < lines; i++) for (int j = 0; j < n - 1; j++) {helper}({line}, j);"
        )
    else:
        parameters += ", int n"
        body = loop
        back = f" {helper}(a + i * {across}, a + (i + 1) * {across}, n);" * (style == "twice")
        calls = f"for (int i = 0; i < lines; i++) {{ {helper}({line}, n);{back} }}"
    signature = f"void {name}(uint32_t *a, int n, int lines)"
    kernel = f"""static {"inline " * chance(rng, 0.5)}void {helper}({parameters}) {{
  {body}
}}
{signature} {{
  {calls}
}}"""
    driver = f"""{_buffers(a=("uint32_t", f"{side} * {side}"))}\
  int n = traced("n", draw(0, {side}));
  {name}(a, n, traced("lines", draw(1, {side} - 1)));
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)
