"""The long campaigns of scripts/campaign. docs/testing.md describes them."""
