"""cleave-report: what the plugin did to a build, from the records that GCC saved."""
