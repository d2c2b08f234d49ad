"""The speed of real programs with and without cleave; see docs/bench-real.md."""
