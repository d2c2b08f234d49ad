"""A differential fuzzer for cleave. docs/testing.md describes it."""
