"""Other people's projects, built with and without cleave; see docs/testing.md."""
