"""Build and test real projects with and without cleave, and say what changed.

Fails if a build or a project's own tests fail, if cleave draws a new warning, or if a workload's
output differs. A step that has passed with the same recipe, compiler and plugin is not run again.

Each project is built by its own build system, and only CFLAGS or its like changes. A workload's
figure is the median ratio of processor times, with both programs at once on one core. Where a small
loop falls in a cache line can alone move it by a quarter; bench-real averages that out.
"""

import argparse
from collections import Counter
from dataclasses import dataclass, field

from cleave_scripts.support import remarks
from cleave_scripts.support.cli import positive
from cleave_scripts.support.errors import ScriptError

from . import options, workloads
from .build import PLUGIN_ARGUMENTS, STOCK, Build, Workspace
from .projects import PROJECTS, Project
from .refusals import count_refusals

DEFAULT_VARIANTS = ["plugin", "force"]
# The variant with default settings, whose speed and refusals are what users get.
MEASURED = "plugin"


@dataclass
class Totals:
    changes: dict[str, Counter[str]] = field(default_factory=dict)  # By variant.
    refusals: Counter[str] = field(default_factory=Counter)
    passed: int = 0
    failed: list[Build] = field(default_factory=list)


def build_and_test(build: Build) -> None:
    build.make()
    build.finish("test", build.project.test)
    build.finish("prepare", build.project.prepare)


def check_warnings(stock: Build, build: Build) -> None:
    if new := build.warnings() - stock.warnings():
        raise ScriptError("\n".join([f"{build}: warnings that the stock build lacks:", *new]))


def compare(stock: Build, build: Build, rounds: int, totals: Totals) -> None:
    output = build.remarks()
    changes = remarks.count_kinds(output)
    totals.changes.setdefault(build.variant, Counter()).update(changes)
    if build.variant == MEASURED:
        totals.refusals += count_refusals(output)
    before, after = stock.code_bytes(), build.code_bytes()
    print(f"  {len(build.compilations())} files: {describe_changes(changes, output)}")
    print(f"  code: {before} -> {after} bytes ({after / before - 1:+.2%})", flush=True)
    check_warnings(stock, build)
    for name in build.project.workloads:
        if build.variant == MEASURED and not build.project.target.is_bare_metal:
            speed = workloads.describe_speed(stock, build, name, rounds)
            print(f"  {name}: same output, {speed}", flush=True)
        else:
            workloads.speed_ups(stock, build, name, rounds=1)
            print(f"  {name}: same output", flush=True)


def describe_changes(changes: Counter[str], output: str) -> str:
    """One loop may change in several ways, so the loops are counted too."""
    kinds = (remarks.KINDS.get(remark.kinds[0]) for remark in remarks.find_remarks(output))
    loops = sum(1 for kind in kinds if kind and kind.pass_name == "distribute")
    return f"{loops} loops rewritten; {remarks.describe(changes)}"


def run_project(
    project: Project, workspace: Workspace, args: argparse.Namespace, totals: Totals
) -> None:
    stock = Build(project, STOCK, workspace)
    for variant in [STOCK, *dict.fromkeys(args.variant or DEFAULT_VARIANTS)]:
        build = Build(project, variant, workspace)
        print(f"== {build}", flush=True)
        try:
            build_and_test(build)
            if variant != STOCK:
                compare(stock, build, args.rounds, totals)
            totals.passed += 1
        except ScriptError as error:
            print(f"FAIL: {error}", flush=True)
            totals.failed.append(build)
            if variant == STOCK:
                return


def summarize(totals: Totals) -> None:
    print("== all projects")
    for variant, changes in totals.changes.items():
        print(f"{variant}: {remarks.describe(changes)}")
    if totals.refusals:
        print(f"the most frequent of {totals.refusals.total()} refusals:")
        for title, count in totals.refusals.most_common(10):
            print(f"{count:8}  {title}")
    for build in totals.failed:
        variant = "" if build.variant == STOCK else f" REALFLAGS=--variant={build.variant}"
        print(f"to repeat a failure: make real-builds PROJECTS={build.project.name}{variant}")
    print(f"{totals.passed} passed, {len(totals.failed)} failed")


def main() -> bool:
    parser = options.common_parser(__doc__)
    parser.add_argument(
        "--variant",
        action="append",
        choices=PLUGIN_ARGUMENTS,
        help=f"a build to compare with stock; default: {' and '.join(DEFAULT_VARIANTS)}",
    )
    parser.add_argument("--rounds", type=positive, default=5, help="of each timing")
    args = parser.parse_args()
    workspace = options.workspace_of(args)
    totals = Totals()
    for project in options.projects_of(args, PROJECTS):
        run_project(project, workspace, args, totals)
    summarize(totals)
    return not totals.failed
