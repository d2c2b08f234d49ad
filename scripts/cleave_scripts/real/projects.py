"""The recipes in testsuite/real, whose opening comments explain each field."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from cleave_scripts import ROOT
from cleave_scripts.support.debian import Package
from cleave_scripts.support.targets import TARGETS, Target

DATA = ROOT / "testsuite/real"
PROJECTS = DATA / "projects.toml"
BENCHMARKS = DATA / "bench/packages.toml"


@dataclass(frozen=True)
class Project:
    name: str
    package: Package
    target: Target
    build: str
    configure: str = ""
    test: str = ""
    product: str = ""
    tools: list[str] = field(default_factory=list)
    prepare: str = ""
    link: str = ""  # Only the packages of bench-real have one.
    checks: list[str] = field(default_factory=list)
    is_ordinary: bool = False
    workloads: dict[str, str] = field(default_factory=dict)


def load_projects(recipes: Path = PROJECTS) -> dict[str, Project]:
    projects = {}
    for name, recipe in tomllib.loads(recipes.read_text()).items():
        package = Package(**recipe.pop("package"))
        target = TARGETS[recipe.pop("target", "x86-64")]
        projects[name] = Project(name, package, target, **recipe)
    return projects
