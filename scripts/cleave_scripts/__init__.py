"""The code behind the longer programs in scripts/.

support     what they all share
campaigns   campaign: outside tests, other options and sanitizers
fuzzer      fuzz: the results of random programs
giants      giants: compile time on huge functions
kernels     bench: the speed of the kernels
mutation    mutate: broken copies of the plugin
nests       fuzz-speed: the speed of random nests
real        real-builds and compile-cost, and in real.bench, bench-real: other people's projects
"""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The scripts read remarks and records with the code of cleave-report.
sys.path.append(str(ROOT / "tools"))
