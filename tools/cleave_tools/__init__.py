"""The commands that come with the cleave plugin. They use only the standard library."""
