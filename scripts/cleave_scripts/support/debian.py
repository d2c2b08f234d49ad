"""Outside sources, fetched from this machine's Debian mirrors when they are first needed.

    newlib = unpack(Package("newlib-source", "binary", "usr/src/newlib/*.tar.xz"), build / "src")
    zlib = unpack(Package("zlib", "source"), build / "src")

Nothing is installed, and neither root nor a deb-src line is needed.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import process
from .errors import ScriptError


@dataclass(frozen=True)
class Package:
    name: str
    kind: Literal["source", "binary"]
    # A shell pattern for the tar archive to unpack, less its top folder. Without one, a source
    # package gives its tree with Debian's patches, and a binary package its folder "usr".
    archive: str | None = None
    # Shell patterns for the members of that archive to take, such as "*/gcc/testsuite", or all.
    members: tuple[str, ...] = ()


def unpack(package: Package, sources: Path) -> Path:
    """The folder in SOURCES that holds PACKAGE. It appears whole or not at all, and is reused."""
    destination = sources / package.name
    if destination.exists():
        return destination
    print(f"fetching {package.name}", flush=True)
    sources.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=sources.resolve()) as name:
        scratch = Path(name)
        download(package, scratch)
        extract(package, scratch).rename(destination)
    return destination


def download(package: Package, scratch: Path) -> None:
    if package.kind == "source":
        options = source_package_options(scratch / "apt")
        wanted = ["source", "--only-source", "--download-only", package.name]
        run(["apt-get", *options, *wanted], scratch)
    else:
        run(["apt-get", "download", package.name], scratch)
        run(["dpkg-deb", "--extract", only_match(scratch, "*.deb"), "."], scratch)


def extract(package: Package, scratch: Path) -> Path:
    contents = scratch / "contents"
    if package.archive:
        contents.mkdir()
        archive = only_match(scratch, package.archive)
        options = ["--strip-components=1", "--no-same-owner", "--wildcards"]
        run(["tar", "-xf", archive, *options, *package.members], contents)
    elif package.kind == "source":
        run(["dpkg-source", "--extract", only_match(scratch, "*.dsc"), contents.name], scratch)
    else:
        return scratch / "usr"
    return contents


def source_package_options(state: Path) -> list[str]:
    """Options that show apt the source packages of its own mirrors, keeping its state in STATE.

    The label leaves out the security archive, whose versions come and go between releases.
    """
    mirrors = run(
        ["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)"]
        + ["Origin: Debian", "Label: Debian", "Created-By: Packages"]
    )
    if not mirrors:
        raise ScriptError('apt knows no Debian mirror; run "apt-get update" first')
    (state / "lists/partial").mkdir(parents=True)
    (state / "sources.list").write_text(
        "".join(f"deb-src {line}\n" for line in sorted(set(mirrors.splitlines())))
    )
    options = [
        f"-oDir::Etc::SourceList={state}/sources.list",
        f"-oDir::Etc::SourceParts={state}/none",
        f"-oDir::State::Lists={state}/lists",
        f"-oDir::Cache={state}",
    ]
    run(["apt-get", *options, "update"])
    return options


def only_match(folder: Path, pattern: str) -> str:
    matches = list(folder.glob(pattern))
    if len(matches) != 1:
        raise ScriptError(f"expected the package to hold one {pattern}, but found {len(matches)}")
    return str(matches[0])


def run(command: Sequence[str], folder: Path | None = None) -> str:
    try:
        return process.run(command, folder, seconds=None).stdout
    except process.CommandError as error:
        raise ScriptError(f"cannot fetch a Debian package: {error}") from error
