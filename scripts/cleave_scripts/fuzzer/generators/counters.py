"""The header of a lone loop, and the subscripts that can be made from its counters."""

from random import Random

from .program import Loop, Node, Program, Statement, chance, control, plus

COUNTER_TYPES = {
    "int": 20,
    "long": 5,
    "unsigned": 6,
    "size_t": 8,
    "short": 1,
    "uint16_t": 1,
    "uint8_t": 1,
}
HEADERS = {
    "for ({t} i = {low}; i < {n}; i++)": 24,
    "for ({t} i = {low}; i <= {n}; i++)": 2,
    "for ({t} i = {low}; i != {n}; i++)": 2,
    "for ({t} i = {low}; i + 1 < {n}; i++)": 2,
    "for ({t} i = {low}; i < {n}; i += {step})": 4,
    "for ({t} i = {n}; i > {low}; i--)": 3,
    "for ({t} i = {n}; i-- > {low};)": 2,
    "for ({t} i = {n}; i >= {low} + {step}; i -= {step})": 2,
}
EXTREME_BASES = {
    "int": ["INT32_MIN", "INT32_MAX - ({n} > 20 ? {n} : 20)"],
    "long": ["-__LONG_MAX__ - 1", "__LONG_MAX__ - ({n} > 20 ? {n} : 20)"],
    "unsigned": ["-draw(0, 2 * {n})", "INT32_MAX - draw(0, {n})"],
    "size_t": ["-draw(0, 2 * {n})", "__LONG_MAX__ - draw(0, {n})"],
}
# Subscripts, by how often each is used. {o} is the counter with a small offset.
SUBSCRIPTS = {
    "{n} - 1 - i": 5,
    "{n} - i": 2,
    "{k}": 4,
    "{n} / 2": 2,
    "{low}": 3,
    "{n} - 1": 1,
    "i + {k}": 4,
    "i + {n}": 1,
    "2 * i": 2,
    "2 * i + 1": 2,
    "3 * ({o})": 1,
    "i * {stride}": 3,
    "i * {stride} + {k}": 1,
    "i / 2": 1,
    "({o}) & 15": 1,
    "(uint8_t)(i + {k})": 2,
    "(int8_t)({o})": 1,
    "(unsigned)(i + {huge})": 1,
    "{previous}": 3,
    "{second}": 4,
    "{narrow}": 1,
}


def weighted(rng: Random, weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


class Counters:
    def __init__(self, program: Program, rng: Random, negative_subscripts: bool) -> None:
        self.program = program
        self.rng = rng
        self.type = weighted(rng, COUNTER_TYPES)
        self.reach = rng.choice([1, 1, 2, 3, 5])  # The largest offset in a subscript.
        self.low = str(self.reach)
        if negative_subscripts and self.type == "int" and chance(rng, 0.5):
            self.low = "0"
        if chance(rng, 0.1):
            self.low = program.parameter("start", self.type, f"draw({self.reach}, 20)")
        if chance(rng, 0.15):
            self.n = str(rng.choice([9, 33, 100, 250] + [256, 1000] * (self.type != "uint8_t")))
        else:
            wide = "int" if chance(rng, 0.1) else self.type
            self.n = program.parameter("n", wide, "draw_trips()")
        # Most loops get no unusual subscript, or one kind of it, so that they can be transformed.
        self.unusual = [weighted(rng, SUBSCRIPTS) for _ in range(rng.choice([0, 0, 0, 1, 1, 1, 3]))]
        # For each further counter: its declaration, and its step at the end of the body.
        self.extra: dict[str, tuple[str, str]] = {}
        self.labels: list[str] = []  # Those due at the end of the body, before these steps.
        self.label_count = 0

    def __getitem__(self, key: str) -> str:
        """Fills a field of a subscript or header, declaring what it needs."""
        rng, parameter = self.rng, self.program.parameter
        match key:
            case "t" | "n" | "low":
                return {"t": self.type, "n": self.n, "low": self.low}[key]
            case "o":
                return plus("i", rng.randint(-self.reach, self.reach))
            case "k":
                return parameter("k", self.type, f"one_in(2) ? draw(0, 5) : draw(0, {self.n} + 9L)")
            case "huge":
                return parameter("huge", "unsigned", f"draw(-{self.reach}, 1)")
            case "stride":
                return parameter("stride", "int", "one_in(2) ? 1 : draw(-3, 4)")
            case "step" if chance(rng, 0.3):
                return parameter("step", self.type, "draw(1, 3)")
            case "step":
                return str(rng.randint(2, 4))
            case "previous":
                self.extra[key] = f"{self.type} previous = {self.n} - 1;", "previous = i;"
            case "second":
                step = rng.choice(["1", "1", "2", "-1"])
                self.extra[key] = f"long second = {self.n};", f"second += {step};"
            case "narrow":
                self.extra[key] = f"uint8_t narrow = {self['k']};", "narrow++;"
        return key

    def skip(self) -> str:
        """A statement that goes on with the next iteration."""
        self.label_count += 1
        self.labels.append(f"next{self.label_count}")
        return f"goto {self.labels[-1]};"

    def near(self) -> str:
        return "i" if chance(self.rng, 0.6) else self["o"]

    def subscript(self, unusual_chance: float) -> str:
        if self.unusual and chance(self.rng, unusual_chance):
            return self.rng.choice(self.unusual).format_map(self)
        return self.near()

    def loop_at_an_extreme(self, body: list[Node]) -> Loop:
        """A loop whose real counter is near a limit of its type, or wraps there if unsigned."""
        draw = self.rng.choice(EXTREME_BASES[self.type]).format(n=f"(long){self.n}")
        base = self.program.parameter("base", self.type, draw)
        test = "<" if self.type in ("int", "long") else self.rng.choice(["<", "!="])
        end = f"{base} + ({self.type}){self.n}"
        header = f"for ({self.type} far = {base} + {self.low}; far {test} {end}; far++)"
        return Loop(header, [control(f"{self.type} i = far - {base};"), *body])

    def loop(self, body: list[Node], pointer: str | None) -> list[Node]:
        """The loop around BODY. If POINTER names a flat array, a pointer into it ends the loop."""
        labels = [Statement(f"{label}:;") for label in self.labels]
        body = [*body, *labels, *(control(step) for _, step in self.extra.values())]
        before: list[Node] = [control(declaration) for declaration, _ in self.extra.values()]
        self.labels, self.extra = [], {}
        if pointer is None and self.type in EXTREME_BASES and chance(self.rng, 0.06):
            return [*before, self.loop_at_an_extreme(body)]
        if pointer is None:
            return [*before, Loop(weighted(self.rng, HEADERS).format_map(self), body)]
        test = self.rng.choice(["<", "!="])
        start = f"for (__auto_type cursor = {pointer} + {self.low};"
        header = f"{start} cursor {test} {pointer} + {self.n}; cursor++, i++)"
        walked = f"for (long cursor = {self.low}; cursor {test} (long){self.n}; cursor++, i++)"
        return [*before, control(f"{self.type} i = {self.low};"), Loop(header, body, walked)]
