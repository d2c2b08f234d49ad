"""The generators. To add one, write a module with `generate(name, rng) -> Case` and a row here."""

from typing import NamedTuple

from ..case import Dialect, Generator
from . import (
    addresses,
    aliasing,
    blocks,
    borders,
    dense_rows,
    fortran,
    fused,
    guarded,
    hardened,
    idioms,
    lanes,
    library_calls,
    loops,
    moving_bounds,
    nests,
    opaque,
    relations,
    reused_storage,
    sanitized,
    scratch,
    small_arrays,
    squares,
    streams,
    tables,
    vectors,
)

C = Dialect("kernel.c")
FUSED_C = Dialect("kernel.c", fused=True)
VECTOR_C = Dialect("kernel.c", for_vectors=True)
CXX = Dialect("kernel.cc", prelude=vectors.PRELUDE, libraries=("-lstdc++",))
SANITIZED_C = Dialect("kernel.c", prelude=sanitized.PRELUDE, flags=sanitized.FLAGS)
FORTRAN = Dialect("kernel.f90", libraries=("-lgfortran",))


class Entry(NamedTuple):
    generate: Generator
    weight: int  # Its share of the functions.
    dialect: Dialect = C  # All the functions of a batch have the same.


# A name becomes part of C identifiers.
USUAL = {
    "loop": Entry(loops.generate, 26),
    "nest": Entry(nests.generate, 10),
    "perfect_nest": Entry(nests.generate_perfect, 3),
    "checked_loop": Entry(loops.generate_checked, 8),
    "checked_nest": Entry(nests.generate_checked, 2),
    "idiom": Entry(idioms.generate, 40),
    "moving_bound": Entry(moving_bounds.generate, 2),
    "moving_nest": Entry(moving_bounds.generate_nest, 4),
    "reused_storage": Entry(reused_storage.generate, 1),
    "volatile_loop": Entry(idioms.generate_volatile, 6),
    "relations": Entry(relations.generate, 36),
    "address": Entry(addresses.generate, 26),
    "device": Entry(addresses.generate_recorded, 26),
    "fused_loop": Entry(fused.generate_loop, 4, FUSED_C),
    "fused_nest": Entry(fused.generate_nest, 2, FUSED_C),
    "vector": Entry(vectors.generate, 2, CXX),
    "fortran": Entry(fortran.generate, 2, FORTRAN),
}
# Shorter functions, which cost a third as much to compile. They are used only when named.
SMALL = {
    "small_idiom": Entry(idioms.generate_small, 3),
    "small_relations": Entry(relations.generate_small, 3),
    "small_address": Entry(addresses.generate_small, 4),
}
# Each aims at one thing that the passes assume, or at one part of them. These too must be named.
AIMED = {
    "mixed_types": Entry(aliasing.generate_mixed, 1),
    "punned": Entry(aliasing.generate_punned, 1),
    "restricted": Entry(aliasing.generate_restricted, 1),
    "guarded_invariant": Entry(guarded.generate_invariant, 1),
    "conditionally_set": Entry(guarded.generate_variable, 1),
    "small_array": Entry(small_arrays.generate, 1),
    "sanitizer_stops": Entry(hardened.generate_stopping, 1, hardened.STOPPING),
    "sanitizer_reports": Entry(hardened.generate_reporting, 1, hardened.REPORTING),
    "trapv": Entry(hardened.generate_trapping, 1, hardened.TRAPPING),
    "fortified": Entry(hardened.generate_fortified, 1, hardened.FORTIFIED),
    "border": Entry(borders.generate, 4),
    "stream": Entry(streams.generate, 4),
    "row_table": Entry(tables.generate_rows, 2),
    "blocks": Entry(blocks.generate, 1),
    "dense_rows": Entry(dense_rows.generate, 2),
    "square": Entry(squares.generate, 3),
    "scratch": Entry(scratch.generate, 2),
    "opaque": Entry(opaque.generate, 2),
    "gather": Entry(tables.generate_gather, 1),
    "cursor": Entry(tables.generate_cursor, 1),
    "library_call": Entry(library_calls.generate, 2),
    "sanitized": Entry(sanitized.generate, 2, SANITIZED_C),
    "lanes": Entry(lanes.generate, 6, VECTOR_C),
}
GENERATORS = USUAL | SMALL | AIMED
