"""The options that load the plugin."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import ScriptError
from .process import Command, run


def argument_flags(plugin: Path, *arguments: str) -> list[str]:
    """GCC knows a plugin by the name of its file."""
    return [f"-fplugin-arg-{plugin.stem}-{argument}" for argument in arguments]


def load(plugin: Path, *arguments: str) -> list[str]:
    return [f"-fplugin={plugin.absolute()}", *argument_flags(plugin, *arguments)]


def require_built(plugin: Path) -> None:
    if not plugin.is_file():
        raise ScriptError(f"there is no plugin {plugin}; run make to build it")


def require_loadable(cc: Command, plugin: Path, *flags: str) -> None:
    """A plugin or an option that CC rejects would otherwise fail in every case of a run."""
    require_built(plugin)
    with TemporaryDirectory() as scratch:
        run([*cc, *load(plugin), *flags, "-S", "-xc", os.devnull, "-o", Path(scratch, "empty.s")])
