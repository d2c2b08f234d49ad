"""A plugin that was built with the sanitizers, inside the compiler, on the project's own inputs."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import attempt

from .build import Build, Stage, Stopped
from .corpus import compiler_tests, kernels
from .runner import Case

FINDING = re.compile(r"Sanitizer|runtime error:|internal compiler error")
# GCC frees little before it exits. And its own operator delete, which calls free, overrides ASan's,
# while the nothrow operator new that it lacks still comes from ASan.
ASAN_OPTIONS = "detect_leaks=0:alloc_dealloc_mismatch=0"


def runtime_of(plugin: Path) -> str:
    """The address sanitizer's library, which must be in the compiler before the plugin is."""
    needed = attempt(["ldd", plugin]).stdout
    if found := re.search(r"libasan\S* => (\S+)", needed):
        return found[1]
    raise ScriptError(f"{plugin} was not built with -fsanitize=address; run make check-sanitizers")


def compile_watched(runtime: str, build: Build) -> str:
    """Errors that a test provokes on purpose are no finding."""
    if not build.plugin_flags:
        return ""
    own = [flag for flag in build.program.flags if flag.startswith("-fplugin-arg")]
    build.plugin_flags = [*build.plugin_flags, *own]
    build.program = replace(build.program, flags=[f for f in build.program.flags if f not in own])
    try:
        build.compile("-w", "-wrapper", f"env,LD_PRELOAD={runtime},ASAN_OPTIONS={ASAN_OPTIONS}")
    except Stopped as stop:
        expected = "dg-error" in build.program.sources[0].read_text()
        if not expected or FINDING.search(str(stop)):
            raise
    if FINDING.search(build.diagnostics):
        raise Stopped(Stage.COMPILING, build.diagnostics)
    return ""


def cases(plugin: Path, machine: str) -> list[Case]:
    procedure = partial(compile_watched, runtime_of(plugin))
    programs = [*(program for program, _ in compiler_tests(machine)), *kernels()]
    return [
        Case(program.name.split("/")[0], program.name, program, procedure) for program in programs
    ]
