"""Random nests as numerical code has them, each with the sizes at which it is to run.

The compiler sees only the function. Its trip counts, its stride and the density of its conditions
are arguments, so a plan that counts on their being favourable meets cases where they are not.
A statement reads only what earlier ones write, and its own elements, so that values stay finite.
"""

import math
import re
from dataclasses import dataclass
from random import Random

COUNTERS = "ijkl"
CONTENTS = {"float": "FLOATS", "double": "DOUBLES", "unsigned": "WORDS"}
# Bounds on the iterations of one call, and on the elements of one array.
MOST_WORK = 8_000_000
MOST_ELEMENTS = 4_500_000

Scope = tuple[str, ...]  # The counters of the loops around some code, outermost first.


@dataclass(frozen=True)
class Array:
    parameter: str
    contents: str  # As in driver.h.
    count: int
    pitch: int = 0


@dataclass(frozen=True)
class Nest:
    name: str
    numbers: dict[str, int]  # The arguments that come before the arrays.
    arrays: list[Array]
    body: list[str]

    @property
    def prototype(self) -> str:
        parameters = [f"int {name}" for name in self.numbers]
        return f"void {self.name}({', '.join(parameters + [it.parameter for it in self.arrays])})"

    @property
    def sizes(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.numbers.items())

    @property
    def source(self) -> str:
        return "\n".join([f"/* {self.sizes} */", *block(self.prototype, self.body), ""])


@dataclass(frozen=True)
class Subscript:
    text: str
    extent: str  # As the nest computes it, for the pitch of a row.
    size: int


@dataclass(frozen=True)
class Access:
    name: str
    subscripts: tuple[Subscript, ...]
    has_rows: bool
    counters: frozenset[str]

    def text(self, ahead: int | None = None) -> str:
        """The element, or the next one along dimension AHEAD."""
        texts = [it.text + " + 1" * (n == ahead) for n, it in enumerate(self.subscripts)]
        if self.has_rows:
            return f"{self.name}[{texts[0]}][{texts[1]}]"
        flat = texts[0]
        for text, subscript in zip(texts[1:], self.subscripts[1:], strict=True):
            flat = f"{f'({flat})' if ' ' in flat else flat} * {subscript.extent} + {text}"
        return f"{self.name}[{flat}]"


def block(head: str, body: list[str]) -> list[str]:
    return [f"{head} {{", *(f"  {line}" for line in body), "}"]


def choose_trips(random: Random, depth: int) -> list[int]:
    """Some loops are very short. The rest share a total that is uniform in its logarithm."""
    trips = [
        random.choice([1, 2, 3, 4, random.randint(5, 20), 0, 0, 0, 0, 0, 0, 0])
        for _ in range(depth)
    ]
    weights = [0 if short else random.uniform(1, 3) for short in trips]
    work = math.exp(random.uniform(math.log(100), math.log(MOST_WORK)))
    left = max(work / math.prod(filter(None, trips)), 1)
    for index, weight in enumerate(weights):
        if weight:
            trips[index] = round(left ** (weight / sum(weights)))
            # Rows of a power of two collide in the caches.
            if random.random() < 0.25:
                trips[index] = 1 << trips[index].bit_length() - 1
    return trips


class Builder:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.type = random.choice(["float", "float", "double", "double", "unsigned"])
        self.depth = random.choices([1, 2, 3, 4], [3, 9, 6, 1])[0]
        self.trips = dict(zip(COUNTERS, choose_trips(random, self.depth), strict=False))
        self.bounds = {
            counter: str(trips) if self.chance(0.1) else f"n{counter}"
            for counter, trips in self.trips.items()
        }
        self.stride = random.choice([1, 1, 2, 3, 8])
        self.percent = random.choice([0, 2, 20, 50, 90, 100])
        self.pointer = "*restrict " if self.chance(0.25) else "*"
        self.has_rows = self.chance(0.15)
        self.arrays: list[Array] = []
        self.readable: list[Access] = []
        self.sums = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def subscript(self, counter: str, scope: Scope, is_plain: bool) -> tuple[Subscript, set[str]]:
        """One that COUNTER moves, and all the counters in it."""
        bound, trips = self.bounds[counter], self.trips[counter]
        other = self.random.choice(scope)
        kind = (
            "plain"
            if is_plain
            else self.random.choices(["plain", "stride", "window", "table"], [15, 2, 2, 1])[0]
        )
        if kind == "stride":
            return Subscript(f"{counter} * stride", f"{bound} * stride", trips * self.stride), {
                counter
            }
        if kind == "window" and other != counter:
            extent, size = f"({bound} + {self.bounds[other]})", trips + self.trips[other]
            return Subscript(f"{counter} + {other}", extent, size), {counter, other}
        if kind == "table":
            name = f"x{len(self.arrays)}"
            self.arrays.append(Array(f"const int {self.pointer}{name}", "INDICES", trips))
            return Subscript(f"{name}[{counter}]", bound, trips), {counter}
        return Subscript(counter, bound, trips), {counter}

    def new_access(self, scope: Scope, element: str, contents: str, spare: int = 0) -> Access:
        """To a new array, which has SPARE more elements along each dimension."""
        count = min(len(scope), self.random.choices([1, 2, 3], [3, 6, 1])[0])
        counters = self.random.sample(scope, count)
        if scope[-1] not in counters and self.chance(0.6):
            counters[0] = scope[-1]
        if self.chance(0.6):
            counters.sort()
        subscripts, used = [], set()
        for counter in counters:
            subscript, its_counters = self.subscript(counter, scope, is_plain=bool(spare))
            extent = f"({subscript.extent} + {spare})" if spare else subscript.extent
            subscripts.append(Subscript(subscript.text, extent, subscript.size + spare))
            used |= its_counters
        name, has_rows = f"a{len(self.arrays)}", self.has_rows and count == 2
        parameter = f"{element} {'*' * has_rows}{self.pointer}{name}"
        size = math.prod(each.size for each in subscripts)
        self.arrays.append(Array(parameter, contents, size, subscripts[-1].size * has_rows))
        return Access(name, tuple(subscripts), has_rows, frozenset(used))

    def output(self, scope: Scope, spare: int = 0) -> Access:
        access = self.new_access(scope, self.type, CONTENTS[self.type], spare)
        self.readable.append(access)
        return access

    def fresh_input(self, scope: Scope) -> Access:
        return self.new_access(scope, f"const {self.type}", CONTENTS[self.type])

    def operand(self, scope: Scope) -> str:
        known = [each for each in self.readable if each.counters <= set(scope)]
        if known and self.chance(0.4):
            return self.random.choice(known).text()
        self.readable.append(self.fresh_input(scope))
        return self.readable[-1].text()

    def value(self, scope: Scope) -> str:
        forms = ["{}", "{} * {}", "{} * {}", "{} * {}", "{} + {}", "{} * {} + {}", "MAX({}, {})"]
        form = self.random.choice(forms)
        text = form.format(*(self.operand(scope) for _ in range(form.count("{}"))))
        if self.type != "unsigned" and self.chance(0.12):
            return f"({text}) / {self.fresh_input(scope).text()}"
        return text

    def conditional(self, scope: Scope, body: list[str], probability: float) -> list[str]:
        if not self.chance(probability):
            return body
        flag = self.new_access(scope, "const unsigned char", "PERCENTS")
        return block(f"if ({flag.text()} < percent)", body)

    def statement(self, scope: Scope) -> list[str]:
        kind = self.random.choices(["set", "add", "recur", "mix"], [5, 8, 4, 1])[0]
        if kind == "mix" and self.type != "unsigned":
            pair = self.output(scope, spare=1)
            x, y = pair.text(), pair.text(self.random.randrange(len(pair.subscripts)))
            # As a plane rotation, but with no minus sign: GCC 12 fuses the products into a vector
            # of alternating sums and differences even under -ffp-contract=off.
            mixing = [f"{x} = 0.75f * x + 0.25f * y;", f"{y} = 0.25f * x + 0.75f * y;"]
            return ["{", *(f"  {it}" for it in [f"{self.type} x = {x}, y = {y};", *mixing]), "}"]
        value = self.value(scope)
        if kind == "recur":
            chain = self.output(scope, spare=1)
            following = chain.text(self.random.randrange(len(chain.subscripts)))
            return [f"{following} = {chain.text()} / 2 + {value};"]
        return [f"{self.output(scope).text()} {'=' if kind == 'set' else '+='} {value};"]

    def loop(self, scope: Scope, total: str | None = None) -> list[str]:
        """The next loop inside SCOPE, whose innermost statements may add to the variable TOTAL."""
        counter = COUNTERS[len(scope)]
        start = scope[-1] if scope and self.chance(0.08) else "0"
        head = f"for (int {counter} = {start}; {counter} < {self.bounds[counter]}; {counter}++)"
        return block(head, self.body((*scope, counter), total))

    def body(self, scope: Scope, total: str | None) -> list[str]:
        if len(scope) == self.depth:
            lines = (
                self.conditional(scope, [f"{total} += {self.value(scope)};"], 0.1) if total else []
            )
            for _ in range(self.random.choice([1, 1, 2]) + (self.depth == 1) - bool(total)):
                lines += self.conditional(scope, self.statement(scope), 0.12)
            return lines
        lines = self.statement(scope) if self.chance(0.1) else []
        if not total and self.chance(0.45):
            self.sums += 1
            name = f"sum{self.sums}"
            lines += [f"{self.type} {name} = 0;", *self.loop(scope, name)]
            lines.append(f"{self.output(scope).text()} {self.random.choice(['=', '+='])} {name};")
        else:
            lines += self.loop(scope, total)
        if self.chance(0.15):
            lines += self.loop(scope)
        return self.conditional(scope, lines, 0.15)


# What a file of nests starts with.
PRELUDE = "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
MOST_ARRAYS = 12


def generate(seed: int) -> Nest:
    random = Random(seed)
    while True:
        builder = Builder(random)
        body = builder.loop(())
        arrays = builder.arrays
        if len(arrays) <= MOST_ARRAYS and max(each.count for each in arrays) <= MOST_ELEMENTS:
            break
    numbers = {f"n{counter}": trips for counter, trips in builder.trips.items()}
    numbers |= {"stride": builder.stride, "percent": builder.percent}
    used = set(re.findall(r"\w+", " ".join(body)))
    return Nest(f"nest_{seed}", {k: v for k, v in numbers.items() if k in used}, arrays, body)
