"""Functions that access neighbouring addresses in every way that the address pass looks through."""

from random import Random

from ..case import Case

TYPES = ["uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "uint32_t", "uint64_t"]
# Around the reach of the short and the long offsets of each target.
GAPS = [0, 0, 0, 3, 24, 60, 120, 250, 1020, 2040, 4090]

# Each is from 0 to 7 for the values that the driver draws, and {k} from -2 to 2. Several get there
# only by wrapping: `big` is just below 2 to the 32 and `byte` just below 256.
INDICES = [
    "i + {k}",
    "i + {k}",
    "j + {k}",
    "7 - (i + {k})",
    "u + {k}",
    "(long)i + {k}",
    "big + (4u + {k})",
    "(uint8_t)(byte + 4 + {k})",
    "(int8_t)byte + 4 + {k}",
    "(uint16_t)(big + 4 + {k})",
    "(u + {k}) & 7",
    "(u < 6 ? u + 2 : 0)",
    "3 + {k}",
]
PARAMETERS = "int i, int j, unsigned u, unsigned big, uint8_t byte, unsigned bits"
ARGUMENTS = "draw(2, 5), draw(2, 5), draw(2, 5), -draw(1, 2), -draw(1, 2), draw(0, 0xffffff)"


class Writer:
    def __init__(self, name: str, rng: Random, recorded: bool = False, small: bool = False) -> None:
        self.name = name
        # Whether accesses to the device are recorded. Then each must be one instruction at any
        # level, which rules out bit-fields, packed members and compound assignments.
        self.recorded = recorded
        self.small = small
        self.rng = rng
        self.type = f"struct {name}_s"
        self.fields = [rng.choice(TYPES) for _ in range(rng.randint(3, 9))]
        self.indices = rng.sample(INDICES, rng.randint(1, 3))
        objects = [
            "(*p)",
            "(*p)",
            "(*q)",
            f"{name}_global",
            f"{name}_pair[j & 1]",
            "local",
            f"(*(volatile {self.type} *)DEVICE)",
            f"(*(volatile {self.type} *)integer)",
            "DEVICE",
            "integer",
        ]
        self.objects = rng.sample(objects, rng.randint(1, 3))
        if recorded:
            devices = [*objects[-4:], "(*port)", "(*port)", "(*port)"]
            self.objects = [*rng.sample(devices, rng.randint(1, 2)), *self.objects[:1]]
        self.values = [f"v{n}" for n in range(rng.choice([1, 2, 3, 10]))]
        if small:
            self.objects, self.values = self.objects[:1], self.values[:2]
        self.loops = 0
        # Private variables, for merge-statics. Those that are arrays have four elements.
        count = 0 if small else rng.choice([0, 0, 3, 8])
        self.statics = [(rng.choice(TYPES), rng.random() < 0.3) for _ in range(count)]
        self.adds_constants = rng.random() < 0.25

    def interface(self) -> str:
        rng, name = self.rng, self.name
        members = [f"{type_} f{n};" for n, type_ in enumerate(self.fields)]
        members += [
            f"{rng.choice(TYPES)} row[8];",
            f"{rng.choice(TYPES)} grid[8][{rng.choice([8, 9, 12])}];",
            f"struct {{ {rng.choice(TYPES)} a; uint8_t gap[{rng.choice([1, 9, 64])}];"
            f" {rng.choice(TYPES)} b; unsigned c : 5, d : 9; }} ring[8];",
            "struct __attribute__((packed)) { uint8_t a; uint32_t b; } packed[8];",
            "union { uint32_t word[8]; uint16_t half[16]; } both;",
        ]
        if rng.random() < 0.5:
            rng.shuffle(members)
        for n in range(2):
            if gap := rng.choice(GAPS):
                members.insert(rng.randint(0, n * len(members)), f"uint8_t gap{n}[{gap}];")
        lines = "".join(f"  {member}\n" for member in members)
        return (
            f"{self.type} {{\n{lines}}};\n"
            f"extern {self.type} {name}_global, {name}_pair[2];\n{self.signature()};"
        )

    def signature(self) -> str:
        return f"void {self.name}({self.type} *p, {self.type} *q, uintptr_t integer, {PARAMETERS})"

    def index(self) -> str:
        return self.rng.choice(self.indices).format(k=self.rng.randint(-2, 2))

    def field(self) -> str:
        rng = self.rng
        base = rng.choice(self.objects)
        number = rng.randrange(len(self.fields))
        if base in ("DEVICE", "integer"):
            offset = f"offsetof({self.type}, f{number})"
            return f"*(volatile {self.fields[number]} *)({base} + {offset})"
        return f"{base}.f{number}"

    def static(self, number: int) -> str:
        index = f"[({self.index()}) & 3]" if self.statics[number][1] else ""
        return f"{self.name}_v{number}{index}"

    def sum_place(self) -> str:
        """A constant, near to those of other such places, plus a variable of its own."""
        constant = f"DEVICE + offsetof({self.type}, both) + {4 * self.rng.randrange(5)}"
        variable = f"(uintptr_t)(bits >> {self.rng.randrange(20)} & 12)"
        return f"*(volatile uint32_t *)({constant} + {variable})"

    def place(self) -> str:
        rng = self.rng
        if self.statics and rng.random() < 0.5:
            return self.static(rng.randrange(len(self.statics)))
        if self.adds_constants and rng.random() < 0.4:
            return self.sum_place()
        base = rng.choice(self.objects)
        if base in ("DEVICE", "integer") or rng.random() < 0.45:
            return self.field()
        first, second = self.index(), self.index()
        places = [
            f"{base}.row[{first}]",
            f"*({base}.row + ({first}))",
            f"{base}.grid[{first}][{second}]",
            f"{base}.grid[{first}][{second}]",
            f"{base}.ring[{first}].{rng.choice('ab' if self.recorded else 'aabbcd')}",
            f"{base}.ring[{first}].{rng.choice('ab')}",
            f"{base}.packed[{first}].{rng.choice('a' if self.recorded else 'ab')}",
            f"{base}.both.{rng.choice(['word', 'half'])}[{first}]",
        ]
        return rng.choice(places)

    def simple_statement(self) -> str:
        rng = self.rng
        value = rng.choice(self.values)
        forms = {
            f"{value} = {value} * 3 + {self.place()};": 10,
            f"{self.place()} = {value};": 8,
            f"{self.place()} = {rng.choice([0, 1, 0x41, 0x7001, 0x70013004])};": 4,
            f"{self.place()} {rng.choice('|^+')}= {value};": 0 if self.recorded else 5,
            f"observe({value});": 2,
            f"observe({value} ^ {0x5A3C1200 + rng.randrange(300)}u);": 1,
            f"observe(*(const volatile uint8_t *){self.name}_pass(&{self.field()}));": 1,
            f'__asm__ volatile("" : "+m"({self.field()}));': 1,
            "{ __typeof__(p) t = p; p = q; q = t; }": 1,
            f"i = 2 + ({value} & 3);": 1,
            f"u = 2 + ({value} & 3);": 1,
            f"if (({value} & 31) == 0) goto done;": 1,
        }
        return rng.choices(list(forms), list(forms.values()))[0]

    def block(self, depth: int) -> list[str]:
        rng = self.rng
        lines = []
        top, inner, deepest = ((3, 6), (1, 2), 1) if self.small else ((4, 14), (1, 4), 2)
        for _ in range(rng.randint(*(inner if depth else top))):
            kind = rng.random() if depth < deepest else 1
            if kind < 0.2:
                lines += [f"if (bits & {1 << rng.randrange(24)}) {{", *self.block(depth + 1)]
                lines += ["} else {", *self.block(depth + 1), "}"] if kind < 0.08 else ["}"]
            elif kind < 0.26:
                self.loops += 1
                n = f"n{self.loops}"
                step = rng.choice(["", ", i = 2 + ((i + 1) & 3)", f", j = 2 + {n}"])
                lines += [
                    f"for (int {n} = bits >> {rng.randrange(22)} & 3; {n} > 0; {n}--{step}) {{"
                ]
                lines += [*self.block(depth + 1), "}"]
            else:
                lines.append(self.simple_statement())
        return [f"  {line}" for line in lines]

    def static_definitions(self) -> list[str]:
        """The variables, and a function that observes each and then gives it a new value."""
        lines, body = [], []
        for number, (type_, is_array) in enumerate(self.statics):
            variable = f"{self.name}_v{number}"
            initial = self.rng.choice(["", "", " = {5}"])
            lines.append(f"static {type_} {variable}{'[4]' * is_array}{initial};")
            for element in [f"{variable}[{n}]" for n in range(4)] if is_array else [variable]:
                body.append(f"  observe({element}), {element} = bits++;")
        head = f"__attribute__((noipa)) static void {self.name}_renew(unsigned bits) {{"
        return [*lines, head, *body, "}"] if lines else []

    def kernel(self) -> str:
        name = self.name
        has_local = "local" in self.objects
        port = f"(void *){name}_pass((void *)DEVICE)"
        lines = [
            f"{self.type} {name}_global, {name}_pair[2];",
            "__attribute__((noipa)) static const volatile void *",
            f"{name}_pass(const volatile void *address) {{ return address; }}",
            *self.static_definitions(),
            f"{self.signature()} {{",
            *[f"  {self.type} local = *q;"] * has_local,
            *[f"  volatile {self.type} *port = {port};"] * ("(*port)" in self.objects),
            *[f"  uint32_t {value} = bits * {n + 3};" for n, value in enumerate(self.values)],
            *self.block(0),
            "done:",
            f"  observe({' ^ '.join(self.values)});",
            *["  *q = local;"] * has_local,
            *[f"  {name}_renew(bits);"] * bool(self.statics),
            "}",
        ]
        return "\n".join(lines)

    def driver(self) -> str:
        name, size = self.name, f"sizeof({self.type})"
        record = f"record_device({size});" if self.recorded else ""
        return f"""  MAP_DEVICE({size});
  adopt((void *)DEVICE, {size}, BYTES);
  adopt(&{name}_global, {size}, BYTES);
  adopt({name}_pair, 2 * {size}, BYTES);
  {self.type} *objects[] = {{&{name}_global, {name}_pair, {name}_pair + 1}};
  {record}
  {name}(objects[draw(0, 2)], objects[draw(0, 2)], DEVICE, {ARGUMENTS});
  return 1;"""


def generate(name: str, rng: Random) -> Case:
    writer = Writer(name, rng)
    return Case(name, writer.interface(), writer.kernel(), writer.driver(), trials=8)


def generate_small(name: str, rng: Random) -> Case:
    writer = Writer(name, rng, recorded=rng.random() < 0.4, small=True)
    return Case(name, writer.interface(), writer.kernel(), writer.driver(), trials=4)


def generate_recorded(name: str, rng: Random) -> Case:
    writer = Writer(name, rng, recorded=True)
    return Case(name, writer.interface(), writer.kernel(), writer.driver(), trials=4)
