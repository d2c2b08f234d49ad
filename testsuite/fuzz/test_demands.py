"""The fuzzer must take a mirrored comparison of libgcc, and no other symbol, as already needed."""

from cleave_scripts.fuzzer.demands import Demand, with_mirrors


def names_with_mirrors(*names: str) -> set[str]:
    return {it.name for it in with_mirrors({Demand("loop_1_2", name) for name in names})}


def test_comparisons_are_mirrored() -> None:
    assert names_with_mirrors("__aeabi_fcmpgt") == {"__aeabi_fcmpgt", "__aeabi_fcmplt"}
    assert names_with_mirrors("__ledf2") == {"__ledf2", "__gedf2"}


def test_other_symbols_are_not() -> None:
    names = {"__aeabi_dcmpeq", "__aeabi_uldivmod", "sqrt"}
    assert names_with_mirrors(*names) == names
