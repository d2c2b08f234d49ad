"""The speed of real programs with and without cleave; see docs/benchmarks.md."""
