"""What is done with a program under the options that need more than compiling and running it."""

import os
import re
from dataclasses import replace

from .build import Build, Stage
from .comparison import compile_and_run

STORE = re.compile(r"\] *[-+*/^|&]?= ")
REPORT = re.compile(r"(?:runtime error|SUMMARY): .*")
COLLECT_ALWAYS = ["--param=ggc-min-expand=0", "--param=ggc-min-heapsize=0"]
COLLECT_OFTEN = ["--param=ggc-min-expand=10", "--param=ggc-min-heapsize=1024"]
OTHER_HEAP = ["env", "MALLOC_PERTURB_=165", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"]


def link_time(build: Build) -> str:
    """The plugin does its work when linking, so that can never be skipped."""
    build.compile()
    build.link()
    return build.run()


def breakpoints(build: Build) -> str:
    """Runs the program, and again in GDB with a breakpoint on each line that sets an element."""
    build.compile("-fcompare-debug")
    # That compiles twice, and so says everything twice. A remark's ids stay with it.
    build.diagnostics = "\n".join(dict.fromkeys(re.split("\n(?!cleave-ids:)", build.diagnostics)))
    build.link()
    source = build.program.sources[0]
    lines = [n for n, text in enumerate(source.read_text().splitlines(), 1) if STORE.search(text)]
    script = [f"tbreak {source.name}:{n}\ncommands\necho hit {n}.\\n\ncontinue\nend" for n in lines]
    (build.workspace.directory / "breakpoints").write_text(
        "\n".join(["set breakpoint pending on", *script, "run\n"])
    )
    hits = build.start("gdb", "-nx", "-batch", "-x", "breakpoints", "--args").stdout
    missed = [line for line in lines if f"hit {line}." not in hits]
    build.complaints |= {f"GDB did not stop at {source.name}:{line}" for line in missed}
    return build.run()


def run_counting(build: Build, flag: str) -> str:
    for counts in build.workspace.directory.glob("*.gcda"):
        counts.unlink()
    build.compile(flag)
    build.link(flag)
    return build.run()


def profile_feedback(build: Build) -> str:
    training = run_counting(build, "-fprofile-generate")
    build.compile("-fprofile-use", "-Werror=coverage-mismatch")
    build.link()
    return training + build.run()


def coverage(build: Build) -> str:
    output = run_counting(build, "--coverage")
    gcov = re.sub(r"gcc(?=[^/]*$)", "gcov", build.workspace.cc[-1])
    notes = build.program.sources[0].with_suffix(".gcno").name
    return output + build.workspace.execute(Stage.RUNNING, [gcov, "--stdout", notes]).stdout


def sanitizer_reports(build: Build) -> str:
    """The sanitizer's findings in order, without the addresses, which vary."""
    build.compile()
    build.link()
    options = "halt_on_error=0:detect_leaks=0:exitcode=0"
    done = build.start("env", f"ASAN_OPTIONS={options}", f"TSAN_OPTIONS={options}")
    reports = [re.sub(r"0x[0-9a-f]+", "", report) for report in REPORT.findall(done.stderr)]
    return "\n".join([build.program.result(done.stdout), *reports])


def through_header(maker: Build, build: Build) -> str:
    """MAKER precompiles the whole program as a header, and BUILD compiles nothing but that."""
    source, *others = build.program.sources
    language = "c++" if source.suffix == ".cc" else "c"
    maker.gcc(Stage.COMPILING, ["-x", f"{language}-header", str(source), "-o", "whole.h.gch"])
    if others:
        build.gcc(Stage.COMPILING, ["-S", *map(str, others)])
    only_header = ["-include", "whole.h", "-x", language, os.devnull]
    build.diagnostics = build.gcc(Stage.COMPILING, [*only_header, "-S", "-o", build.assembly()[0]])
    build.link()
    return build.run()


def header_with_plugin(build: Build) -> str:
    return through_header(build, build)


def header_without_plugin(build: Build) -> str:
    return through_header(replace(build, plugin_flags=[]), build)


def same_assembly(build: Build, other: Build, *flags: str) -> str:
    if other.compile(*flags) != build.compile():
        build.complaints.add("the assembly differs from one compilation to the next")
    return ""


def collecting_garbage(build: Build) -> str:
    return same_assembly(build, build, *COLLECT_ALWAYS)


def reproducible(build: Build) -> str:
    """Addresses are random anyway. Another heap and more collections change their order too."""
    elsewhere = replace(build.workspace, cc=[*OTHER_HEAP, *build.workspace.cc])
    return same_assembly(build, replace(build, workspace=elsewhere), *COLLECT_OFTEN)


def compile_only(build: Build) -> str:
    build.compile()
    return ""


def run_for_status(build: Build) -> str:
    """For options under which GCC itself may round differently in different code."""
    compile_and_run(build)
    return ""
