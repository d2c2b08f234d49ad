"""The arguments that real-builds, bench-real and compile-cost have in common."""

import argparse
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from cleave_scripts import ROOT
from cleave_scripts.support import cli
from cleave_scripts.support.errors import ScriptError

from .build import Workspace
from .projects import DATA, Project, load_projects


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = cli.new_parser(description)
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help="default: all")
    parser.add_argument(
        "--build", type=Path, default=ROOT / "build", help="holds cleave.so and arm/cleave.so"
    )
    parser.add_argument("--work", type=Path, help="holds sources and trees; default: BUILD/real")
    parser.add_argument(
        "--recipes", type=Path, help="a file to read in place of those in testsuite/real"
    )
    cli.add_jobs(parser)
    return parser


def workspace_of(args: argparse.Namespace) -> Workspace:
    folder = (args.work or args.build / "real").resolve()
    for path in (folder, DATA):
        if found := re.search(r"[^\w/.+@~-]", str(path)):
            raise ScriptError(f"the projects' makefiles cannot take the {found[0]!r} in {path}")
    return Workspace(args.build, folder, args.jobs)


def require_tools(tools: Sequence[str], group: str) -> None:
    if missing := sorted({tool for tool in tools if not shutil.which(tool)}):
        raise ScriptError(
            f"not installed: {', '.join(missing)}; run scripts/bootstrap --install {group}"
        )


def projects_of(args: argparse.Namespace, *recipes: Path) -> list[Project]:
    """The chosen projects, once it is clear that they have what they need."""
    known: dict[str, Project] = {}
    for path in [args.recipes] if args.recipes else recipes:
        known |= load_projects(path)
    for name in args.projects:
        if name not in known:
            raise ScriptError(f"no project is called {name!r}; choose from {', '.join(known)}")
    projects = [known[name] for name in dict.fromkeys(args.projects or known)]
    for project in projects:
        tools = [project.target.compiler, "time", *project.tools]
        require_tools(tools, "bench-real" if project.link else "real-builds")
        if not (plugin := project.target.plugin(args.build)).is_file():
            raise ScriptError(f"{project.name} needs {plugin}, which is not built")
    return projects
