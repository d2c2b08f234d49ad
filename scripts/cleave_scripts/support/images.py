"""Firmware images: the programs of testsuite/size/corpus.toml, linked as firmware ships."""

import hashlib
import json
import shlex
import tomllib
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cleave_scripts import ROOT

from . import debian
from .builds import functions_in
from .process import run

CORPUS = ROOT / "testsuite/size"
SHIPPING_FLAGS = "-Os -w -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables"
# A board's drivers and system calls are left unresolved.
LINK_FLAGS = "-nostartfiles -Wl,--gc-sections,--unresolved-symbols=ignore-all,--build-id=none"


@dataclass(frozen=True)
class Processor:
    gcc: str  # With its flags.
    libc: str  # The flags that select the C library.
    clang: str  # The flags that select the same processor and ABI.
    plugin_folder: str  # Under the build folder.


@dataclass(frozen=True)
class Program:
    name: str
    is_tuned: bool
    roots: tuple[str, ...]  # None for a library.
    flags: tuple[str, ...]
    # Relative to the folder of unpacked packages.
    files: tuple[str, ...]
    arm_files: tuple[str, ...]

    def files_for(self, processor: Processor) -> tuple[str, ...]:
        return self.files + (self.arm_files if processor.plugin_folder == "arm" else ())


@dataclass(frozen=True)
class Image:
    flash: int  # Code, constants and initial values.
    ram: int
    # Bytes by function. Private functions of one name are added together.
    code: dict[str, int]
    frames: dict[str, int]


def read_program(entry: dict[str, Any], libc_headers: str, packages: Path) -> Program:
    flags = [*entry["flags"].split(), f"-I{CORPUS}/include"]
    if "roots" not in entry:
        flags += ["-isystem", libc_headers]
    for folder in entry.get("header_trees", []):
        headers = (packages / folder).rglob("*.h")
        flags += sorted({f"-I{header.parent.relative_to(packages)}" for header in headers})
    files, arm_files = (
        tuple(f"{entry['folder']}/{name}" for name in entry.get(key, "").split())
        for key in ("files", "arm_files")
    )
    roots = tuple(entry.get("roots", "").split())
    return Program(entry["name"], entry.get("tuned", False), roots, tuple(flags), files, arm_files)


def load_programs(packages: Path) -> list[Program]:
    """Fetches into PACKAGES whatever is not there yet."""
    corpus = tomllib.loads((CORPUS / "corpus.toml").read_text())
    for package in corpus["package"]:
        debian.unpack(debian.Package(**package), packages)
    return [read_program(entry, corpus["libc_headers"], packages) for entry in corpus["program"]]


@cache
def output_of(command: str) -> str:
    return run(shlex.split(command), CORPUS).stdout


def clang_for(processor: Processor, program: Program) -> list[str]:
    command = ["clang", *processor.clang.split(), "-fomit-frame-pointer"]
    if not program.roots or not processor.libc:
        return command
    # Clang reads the headers of GCC's C library, but has its own in place of GCC's.
    log = run([*f"{processor.gcc} {processor.libc} -E -v -x c".split(), "/dev/null"]).stderr
    searched = log.partition("<...> search starts here:")[2].partition("End of search list")[0]
    own = output_of(f"{processor.gcc} -print-file-name=include").strip()
    return command + [f"-isystem{it}" for it in searched.split() if not it.startswith(own)]


def exports_of(objects: Sequence[str], processor: Processor, folder: Path) -> list[str]:
    nm = output_of(f"{processor.gcc} -print-prog-name=nm").strip()
    lto = output_of(f"{processor.gcc} -print-file-name=liblto_plugin.so").strip()
    symbols = run([nm, "--plugin", lto, "--defined-only", "--extern-only", "-j", *objects], folder)
    return sorted(set(symbols.stdout.split()))


def measure_image(folder: Path) -> Image:
    text, data, bss = map(int, run(["size", "image"], folder).stdout.splitlines()[1].split()[:3])
    # An alias is listed with the address and size of its function, and is counted once.
    by_address = {at: (name, size) for name, at, size in sorted(functions_in(folder / "image"))}
    code = Counter[str]()
    for name, size in by_address.values():
        code[name.partition(".")[0]] += size
    frames = Counter[str]()
    for file in folder.glob("*.su"):
        for place, depth, _ in (line.split("\t") for line in file.read_text().splitlines()):
            if (name := place.rpartition(":")[2].partition(".")[0]) in code:
                frames[name] += int(depth)
    return Image(text + data, data + bss, dict(code), dict(frames))


@dataclass(frozen=True)
class Linker:
    """Builds images from FOLDER/packages, and keeps their figures in FOLDER/images."""

    processor: Processor
    folder: Path
    jobs: int

    def image(self, program: Program, flags: Sequence[str], with_clang: bool = False) -> Image:
        """FLAGS are given to GCC, both to compile and to link."""
        libc = self.processor.libc if program.roots else "-nostdlib"
        gcc = [*f"{self.processor.gcc} {libc} {SHIPPING_FLAGS} -fstack-usage".split(), *flags]
        compiler = gcc
        if with_clang:
            compiler = [*clang_for(self.processor, program), *SHIPPING_FLAGS.split(), "-Oz"]
        key = hashlib.sha256(repr((program, compiler, gcc, LINK_FLAGS)).encode())
        key.update(output_of(f"{compiler[0]} --version").encode())
        for flag in flags:
            if flag.startswith("-fplugin="):
                key.update(Path(flag.removeprefix("-fplugin=")).read_bytes())
        entry = self.folder / "images" / f"{key.hexdigest()}.json"
        if not entry.exists():
            image = self.build(program, compiler, gcc)
            entry.parent.mkdir(exist_ok=True)
            entry.write_text(json.dumps(asdict(image)))
        return Image(**json.loads(entry.read_text()))

    def build(self, program: Program, compiler: list[str], gcc: list[str]) -> Image:
        with TemporaryDirectory(prefix="cleave-size-") as scratch:
            folder = Path(scratch)

            def compile_(numbered: tuple[int, str]) -> str:
                output = f"{folder}/{numbered[0]}.o"
                command = [*compiler, *program.flags, "-c", numbered[1], "-o", output]
                run(command, self.folder / "packages")
                return output

            with ThreadPoolExecutor(self.jobs) as pool:
                objects = list(pool.map(compile_, enumerate(program.files_for(self.processor))))
            roots = program.roots or exports_of(objects, self.processor, folder)
            kept = [f"-Wl,--entry={roots[0]}", *(f"-Wl,--undefined={root}" for root in roots)]
            libraries = ["-lm"] if program.roots else ["-lgcc", "-static", "-Wl,-z,muldefs"]
            run([*gcc, *LINK_FLAGS.split(), *kept, *objects, *libraries, "-o", "image"], folder)
            return measure_image(folder)
