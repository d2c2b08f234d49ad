"""A project's source tree, from Debian."""

import tempfile
from pathlib import Path

from cleave_scripts.support import debian


def unpack(package: debian.Package, sources: Path) -> None:
    """As debian.unpack, but where only the author's archive is wanted, only that is fetched."""
    destination = sources / package.name
    if package.kind != "source" or not package.archive or destination.exists():
        debian.unpack(package, sources)
        return
    print(f"fetching {package.name}", flush=True)
    sources.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=sources) as name:
        scratch = Path(name)
        wanted = ["source", "--only-source", "--download-only", "--tar-only", package.name]
        debian.run(["apt-get", *debian.source_package_options(scratch / "apt"), *wanted], scratch)
        debian.extract(package, scratch).rename(destination)
