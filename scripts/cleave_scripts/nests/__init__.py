"""Random loop nests, timed with and without cleave; see docs/benchmarks.md."""
