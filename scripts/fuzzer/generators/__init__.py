"""The generators. To add one, write a module with `generate(name, rng) -> Case` and a row here."""

from typing import NamedTuple

from ..case import Generator
from . import addresses, loops, moving_bounds, nests, relations, reused_storage


class Entry(NamedTuple):
    generate: Generator
    weight: int  # Its share of the functions in a batch.


# A name becomes part of C identifiers.
GENERATORS = {
    "loop": Entry(loops.generate, 16),
    "nest": Entry(nests.generate, 14),
    "checked_loop": Entry(loops.generate_checked, 5),
    "checked_nest": Entry(nests.generate_checked, 3),
    "moving_bound": Entry(moving_bounds.generate, 2),
    "reused_storage": Entry(reused_storage.generate, 1),
    "relations": Entry(relations.generate, 2),
    "address": Entry(addresses.generate, 4),
}
