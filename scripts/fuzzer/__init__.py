"""A differential fuzzer for cleave. docs/fuzzing.md describes it."""
