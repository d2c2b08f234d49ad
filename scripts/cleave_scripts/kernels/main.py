"""A whole benchmark run."""

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from cleave_scripts.support.builds import CLEAVE, STOCK, Build
from cleave_scripts.support.errors import ScriptError

from . import tsvc
from .arguments import parse_arguments
from .compilers import MACROS, check, installed_peers, plugin_build, rewrite_build, version_of
from .measure import measure, progress
from .report import Table, as_json, markdown
from .suites import FIXED_SUITES, IN_CACHE, KERNEL_SUITES, OUT_OF_CACHE, SUITES, Suite, select


def chosen_builds(args: Namespace) -> list[Build]:
    builds = [Build(STOCK, args.cc)]
    check(builds[0])
    if not args.no_rewrite:
        builds.append(rewrite_build(args.cc))
    if not args.no_plugin:
        builds.append(plugin_build(args.cc, args.plugin, args.plugin_arg))
    if not args.no_peers:
        builds += installed_peers(args.cc, args.clang, args.newest_gcc)
    for peer in args.peer:
        if peer.name in (*MACROS, CLEAVE, *(build.name for build in builds)):
            raise ScriptError(f"the column name '{peer.name}' is taken; give --peer another")
        check(peer)
        builds.append(peer)
    return builds


def every_suite() -> Sequence[str]:
    if tsvc.tarball():
        return SUITES
    progress("Leaving out tsvc, which needs Debian's package gcc-12-source.")
    return KERNEL_SUITES


def chosen_suites(args: Namespace) -> list[tuple[Suite, int]]:
    """Each with its rounds."""
    suites = select(args.what or every_suite(), args.elements or IN_CACHE)
    chosen = [(suite, args.rounds or FIXED_SUITES.get(suite.name, 7)) for suite in suites]
    if not args.what and not args.elements:
        large = select([name for name in SUITES if name not in FIXED_SUITES], OUT_OF_CACHE)
        chosen += [(replace(suite, name=f"{suite.name}, out of cache"), 1) for suite in large]
    return chosen


def run(args: Namespace) -> list[Table]:
    if args.json and (args.json.is_dir() or not args.json.parent.is_dir()):
        raise ScriptError(f"--json needs a file in a folder that exists, not {args.json}")
    builds = chosen_builds(args)
    for build in builds:
        command = shlex.join([*build.compiler, *build.options])
        progress(f"{build.name}: {command}  [{version_of(build.compiler)}]")
    tables = []
    for suite, rounds in chosen_suites(args):
        for flags in args.flags or suite.default_flags(args.levels):
            tables.append(measure(suite, builds, flags, rounds))
            print(markdown(tables[-1]), flush=True)
            if args.json:
                results = as_json(builds, args.elements or IN_CACHE, tables)
                args.json.write_text(json.dumps(results, indent=1) + "\n")
    if not any(table.rows for table in tables):
        raise ScriptError(f"{shlex.join(args.cc)} lacks the language of every chosen kernel")
    return tables


def main() -> bool:
    tables = run(parse_arguments(sys.argv[1:]))
    faults = dict.fromkeys(case for table in tables for case in table.plugin_faults())
    if faults:
        progress(f"bench: the plugin broke or changed the results of {', '.join(faults)}")
    return not faults
