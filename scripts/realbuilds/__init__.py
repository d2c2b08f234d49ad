"""Other people's projects, built with and without cleave; see docs/real-builds.md."""
