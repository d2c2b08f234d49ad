"""C++ loops over std::vector, whose at() throws in some trials.

The vectors borrow the driver's buffers, so they still end at unmapped pages and may overlap. A
destructor observes the loop's scalars, which makes them live on the paths that throw.
"""

from collections.abc import Callable, Iterator
from random import Random

from ..case import Case
from .loops import LoopBuilder
from .program import Array, Element, Node, Program, Statement
from .render import Renderer, block
from .values import NUMBERS

PRELUDE = """#include <stdexcept>
#include <vector>
#define restrict __restrict
#define __auto_type auto

template <typename T> struct Borrowed {
  using value_type = T;
  T *memory;
  T *allocate(std::size_t) { return memory; }
  void deallocate(T *, std::size_t) {}
  void construct(T *) {}
};
template <typename T> using Vector = std::vector<T, Borrowed<T>>;
template <typename T> __attribute__((noinline)) Vector<T> borrow(T *memory, std::size_t size) {
  return Vector<T>(size, Borrowed<T>{memory});
}

template <typename T> struct ObservedAtExit {
  T &value;
  __attribute__((always_inline)) ~ObservedAtExit() { observe_real(value); }
};
"""


class VectorLoopBuilder(LoopBuilder):
    def choose_elements(self) -> list[Element]:
        return [self.rng.choice(NUMBERS)]

    def new_array(self) -> Array:
        array = super().new_array()
        array.vector = array.checked
        return array

    def makers(self) -> dict[Callable[[], Node], int]:
        return {make: share for make, share in super().makers().items() if make != self.call}

    def build(self) -> Program:
        program = super().build()
        for scalar in self.scalars[:1]:
            watcher = f"ObservedAtExit<{scalar.type}> watcher{{{scalar.text}}};"
            program.body.insert(len(self.before), Statement(watcher))
        return program


class VectorRenderer(Renderer):
    def __init__(self, program: Program, rng: Random) -> None:
        super().__init__(program, rng)
        self.members = []

    def kernel(self) -> Iterator[str]:
        """A function of vectors, and the one that the driver calls with pointers and lengths."""
        declared = self.arguments()
        passed = {name: name for name in declared}
        vectors = []
        for array in self.program.arrays:
            if array.vector:
                name = array.name
                declared[name] = f"Vector<{self.type_of(array)}> &{name}"
                passed[name] = f"{name}_vector"
                vectors.append(f"auto {name}_vector = borrow({name}, {name}_length);")
        inner = f"{self.program.name}_inner"
        head = f"__attribute__((noipa)) void {inner}({', '.join(declared.values())})"
        yield from block(head, self.body())
        call = f"try {{ {inner}({', '.join(passed.values())}); }}"
        handler = "catch (const std::out_of_range &) { observe(1); }"
        yield from block(self.signature(), [*vectors, call, handler])


def generate(name: str, rng: Random) -> Case:
    return VectorRenderer(VectorLoopBuilder(name, rng, checked=True).build(), rng).case()
