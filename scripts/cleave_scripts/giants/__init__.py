"""Functions far larger than people write, to show that compile time stays bounded."""
