"""The recipes of testsuite/real/projects.toml, whose opening comment explains each field."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from support.debian import Package
from support.targets import TARGETS, Target

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "testsuite/real"


class CampaignError(Exception):
    """A failure whose text is complete enough to show to the user."""


@dataclass(frozen=True)
class Project:
    name: str
    package: Package
    target: Target
    configure: str
    build: str
    test: str
    product: str
    tools: list[str] = field(default_factory=list)
    prepare: str = ""
    workloads: dict[str, str] = field(default_factory=dict)


def load_projects(recipes: Path = DATA / "projects.toml") -> dict[str, Project]:
    projects = {}
    for name, recipe in tomllib.loads(recipes.read_text()).items():
        package = Package(**recipe.pop("package"))
        target = TARGETS[recipe.pop("target", "x86-64")]
        projects[name] = Project(name, package, target, **recipe)
    return projects
