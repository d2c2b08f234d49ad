"""The benchmark driver behind scripts/bench."""
