"""The checks of sanitizers, -ftrapv and _FORTIFY_SOURCE, among the branches of `relations`.

The kernel's file supplies the routines that report a failed check. Each adds its place, its
operands and the program's memory to the result, so a check must fail when it would have, after the
same stores.
"""

from random import Random

from ..case import Case, Dialect
from . import relations
from .program import chance
from .relations import Value

INTERFACE = """extern struct checked_state {
  void *exit[5];
  uint64_t reports;
  union { uint8_t slot[16]; uint64_t words[2]; };
  void *volatile address;
  volatile int32_t result;
} checked;"""
PRELUDE = """char checked_text[300] = "one two  three,four";
struct place { const char *file; uint32_t line, column; };
static void note_report(const struct place *place, uintptr_t a, uintptr_t b, int stops);
#define HANDLER(name, first, b, stops) \\
  void on_##name(struct place *, uintptr_t, uintptr_t) __asm__("__ubsan_handle_" #name); \\
  void on_##name(struct place *place, uintptr_t a, uintptr_t second __attribute__((unused))) { \\
    note_report(place, first, b, stops); \\
  }
#define HANDLERS(name, a, b) HANDLER(name, a, b, 0) HANDLER(name##_abort, a, b, 1)
HANDLERS(out_of_bounds, a, 0)
HANDLERS(pointer_overflow, second - a, 0) /* An address differs from run to run. */
HANDLERS(add_overflow, a, second)
HANDLERS(sub_overflow, a, second)
HANDLERS(mul_overflow, a, second)
HANDLERS(divrem_overflow, a, second)
HANDLERS(negate_overflow, a, 0)
#define TRAPPING(type, name, operation) \\
  type name(type a, type b) { \\
    type result; \\
    if (__builtin_##operation##_overflow(a, b, &result)) note_report(0, 0, 0, 1); \\
    return result; \\
  }
#define ALL_TRAPPING(type, mode) \\
  TRAPPING(type, __addv##mode##3, add) \\
  TRAPPING(type, __subv##mode##3, sub) \\
  TRAPPING(type, __mulv##mode##3, mul) \\
  type __negv##mode##2(type a) { return __subv##mode##3(0, a); }
ALL_TRAPPING(int32_t, si)
ALL_TRAPPING(int64_t, di)
void *checked_memset(void *, int, size_t, size_t) __asm__("__memset_chk");
void *checked_memset(void *to, int byte, size_t length, size_t room) {
  if (length > room) note_report(0, length, room, 1);
  return __builtin_memset(to, byte, length);
}
void *checked_memcpy(void *, const void *, size_t, size_t) __asm__("__memcpy_chk");
void *checked_memcpy(void *to, const void *from, size_t length, size_t room) {
  if (length > room) note_report(0, length, room, 1);
  return __builtin_memcpy(to, from, length);
}
struct checked_state checked;
__attribute__((noipa)) static void note_report(const struct place *place, uintptr_t a, uintptr_t b,
                                               int stops) {
  const uint64_t parts[] = {place ? place->line * 1000 + place->column : 0, (uint32_t)a,
                            (uint32_t)b, checked.words[0], checked.words[1]};
  for (unsigned i = 0; i < 5; i++) checked.reports = checked.reports * 1000003 + parts[i] + 1;
  if (stops) __builtin_longjmp(checked.exit, 1);
}
"""
# Each case declares the state, and all the cases of a file share it.
GUARDED_INTERFACE = f"#ifndef CHECKED_STATE\n#define CHECKED_STATE\n{INTERFACE}\n#endif"


def dialect(*flags: str) -> Dialect:
    return Dialect("kernel.c", prelude=f"{GUARDED_INTERFACE}\n{PRELUDE}", flags=flags)


SANITIZERS = ("-fno-wrapv", "-fsanitize=bounds,pointer-overflow,signed-integer-overflow")
STOPPING = dialect(*SANITIZERS, "-fno-sanitize-recover=all")
REPORTING = dialect(*SANITIZERS)
TRAPPING = dialect("-ftrapv")
FORTIFIED = dialect()


class Writer(relations.Writer):
    """KINDS names the methods that write its own statements."""

    kinds: tuple[str, ...] = ()

    def small(self) -> str:
        """From 0 to 15, in one of several ways."""
        side = self.side()
        forms = [f"({side} & 15)", f"((uint8_t){side} >> 4)", f"((uint32_t){side} % 13)"]
        return self.rng.choice(forms)

    def guard(self, a: str, b: str) -> str:
        """Mostly tests that come near to showing A <= B."""
        rng = self.rng
        if chance(rng, 0.2):
            return ""
        middle = self.variable().text
        slack = rng.choice([0, 0, 0, 1, -1])
        first = f"(int64_t)(int32_t){a} {rng.choice(['<', '<='])} (int32_t){middle}"
        return f"if ({first} && (int32_t){middle} <= (int64_t)(int32_t){b} + {slack}) "

    def index(self) -> tuple[str, str]:
        """A subscript, and a test to put before its use."""
        index = self.declare(self.operand() if chance(self.rng, 0.4) else self.expression()).text
        lower = f"if ({index} >= 0) " * chance(self.rng, 0.7)
        return index, lower + self.guard(index, "15")

    def access(self) -> None:
        """Not with +=, whose load GCC 12 puts ahead of the check."""
        index, guard = self.index()
        self.lines.append(f"{guard}checked.slot[{index}] = path + {self.rng.randint(1, 99)};")

    def address(self) -> None:
        """A check that carries on must not be followed by the access."""
        index, guard = self.index()
        self.lines.append(f"{guard}checked.address = &checked.slot[{index}];")

    def offset(self) -> None:
        pointer, (near, far) = self.fresh(), (self.narrow().text for _ in range(2))
        self.lines.append(f"char *{pointer} = (char *)(uintptr_t){self.side()};")
        self.lines.append(f"checked.address = {pointer} + {far};")
        self.lines.append(f"{self.guard(near, far)}checked.address = {pointer} + {near};")

    def overflow(self) -> None:
        """The first operand is within a byte's range of overflowing."""
        rng = self.rng
        a, b = self.variable().text, self.narrow().text
        operator, edge, room = rng.choice(
            [
                ("+", f"INT32_MAX - (uint32_t){a}", a),
                ("-", f"(uint32_t)INT32_MIN + (uint32_t){a}", a),
                ("*", f"(uint32_t){a} << 20", "7"),
            ]
        )
        guard = self.guard(b, room)
        large = self.fresh()
        self.lines.append(f"int32_t {large} = (int32_t)({edge});")
        self.lines.append(f"{guard}checked.result = {large} {operator} (int32_t){b};")

    def fortified(self) -> None:
        length, room = (self.declare(Value(self.small(), 15), "uint8_t").text for _ in range(2))
        call = self.rng.choice(["memset_chk(checked.slot, path", "memcpy_chk(checked.slot, pool"])
        self.lines.append(f"{self.guard(length, room)}__builtin___{call}, {length}, {room});")

    def search(self) -> None:
        text, limit = f"checked_text + {self.small()}", f"(uint8_t){self.side()}"
        start = self.fresh()
        self.lines.append(f"const char *{start} = {text};")
        counts = [f"__builtin_strnlen({start}, {limit})", f"__builtin_strlen({start})"]
        counts.append(f'__builtin_strcspn({start}, ", ")')
        finds = [f"__builtin_memchr({start}, 'e', {limit})", f"__builtin_strchr({start}, 'w')"]
        for call in self.rng.sample(counts + finds, 2):
            if call in finds:
                found = self.fresh()
                self.lines.append(f"const char *{found} = {call};")
                call = f"({found} ? {found} - {start} : -1)"
            self.values = [*self.values, self.declare(Value(call, 300), "int64_t")]

    def reload(self) -> None:
        """Two loads of one byte, around a store that may or may not change it."""
        rng = self.rng
        at, other = (self.declare(Value(self.small(), 15), "uint8_t").text for _ in range(2))
        load = Value(f"checked.slot[{at}]", 256)
        store = rng.choice(
            [
                f"checked.slot[{other}] = path;",
                f"__builtin_memset(checked.slot, path, {other});",
                f"checked.words[{other} / 8] = path;",
            ]
        )
        self.lines.append(f"if ({other} {rng.choice(['>', '>=', '=='])} {at}) return path;")
        before = self.declare(load, "uint8_t")
        self.lines.append(store)
        after = self.declare(load, "uint8_t")
        self.values = [*self.values, before, after]
        order = rng.choice(relations.ORDERS)
        self.lines.append(f"if ({before.text} {order} {after.text}) {self.note()}")

    def statement(self, depth: int) -> None:
        if chance(self.rng, 0.4):
            getattr(self, self.rng.choice(self.kinds))()
        else:
            super().statement(depth)


def generate(name: str, rng: Random, kinds: tuple[str, ...]) -> Case:
    parameters = relations.inputs(rng)
    values = [Value(f"p{i}", relations.NARROW.get(it)) for i, (it, _) in enumerate(parameters)]
    writer = Writer(rng, [kind for kind, _ in parameters] + ["uint8_t", "int"], values)
    writer.kinds = kinds
    writer.statements(rng.randint(3, 6), rng.choice([0, 1]))
    signature, kernel = relations.function_of(name, parameters, writer.lines)
    arguments = ", ".join(value for _, value in parameters)
    driver = f"""  static uint64_t all;
  static int input;
  all = checked.reports = checked.words[0] = checked.words[1] = 0;
  for (input = 0; input < 65536; input++) {{
    if (!__builtin_setjmp(checked.exit))
      all += {name}(pointer_pool + sizeof pointer_pool / 2, {arguments});
    all = all * 1000003 + checked.reports + checked.words[0] + 3 * checked.words[1];
  }}
  observe(all);
  return 1;"""
    # A report holds its line, which must be the same when the kernel is compiled alone.
    return Case(name, f"{GUARDED_INTERFACE}\n{signature};", f"#line 1\n{kernel}", driver, trials=1)


def generate_stopping(name: str, rng: Random) -> Case:
    return generate(name, rng, ("access", "access", "offset", "overflow"))


def generate_reporting(name: str, rng: Random) -> Case:
    return generate(name, rng, ("address", "address", "offset", "overflow"))


def generate_trapping(name: str, rng: Random) -> Case:
    return generate(name, rng, ("overflow",))


def generate_fortified(name: str, rng: Random) -> Case:
    return generate(name, rng, ("fortified", "search", "reload"))
