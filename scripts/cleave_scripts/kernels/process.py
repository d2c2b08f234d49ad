"""Running other programs, and the error that ends a benchmark run."""

from cleave_scripts.support.process import Command, CommandError, run


class BenchError(Exception):
    """A failure whose text is complete enough to show to the user."""


def output_of(command: Command) -> str:
    try:
        return run(command).stdout
    except CommandError as error:
        raise BenchError(str(error)) from error
