"""cleave-bisect: the first transformation that makes a command fail."""
