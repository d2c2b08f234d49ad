"""support/process.py must tell how a program ended, and say so in words that a user can act on."""

import sys
from pathlib import Path

import pytest
from cleave_scripts.support.process import CommandError, attempt, call, run, start


def test_words_reach_the_program_as_they_are(tmp_path: Path) -> None:
    done = run(["printf", "%s|", "a b", "$HOME;", tmp_path])
    assert done.stdout == f"a b|$HOME;|{tmp_path}|"


def test_the_directory_the_environment_and_no_input(tmp_path: Path) -> None:
    done = run(["sh", "-c", "pwd -P; echo $WORD; cat"], tmp_path, environment={"WORD": "this"})
    assert done.stdout == f"{tmp_path.resolve()}\nthis\n"


def test_a_failure_gives_the_command_and_its_diagnostics() -> None:
    with pytest.raises(CommandError, match="^exit status 3 from sh -c .*\nwhy$") as caught:
        run(["sh", "-c", "echo partly; echo why >&2; exit 3"])
    assert caught.value.output == "partly\n"


def test_a_missing_program_is_named() -> None:
    with pytest.raises(CommandError, match="cannot run absent-program: No such file"):
        attempt(["absent-program"])


def test_a_signal_is_told_from_a_program_that_does_not_end() -> None:
    assert attempt(["sh", "-c", "kill -KILL $$"]).ending == "signal 9"
    assert attempt(["sleep", "100"], seconds=0.1).ending == "no end in time"


def test_merged_output_keeps_its_order_and_survives_any_byte() -> None:
    done = attempt(["sh", "-c", r"echo a; printf '\377\n' >&2; echo c"], merged=True)
    assert done.stdout == "a\n\ufffd\nc\n"


def test_memory_is_measured() -> None:
    assert run([sys.executable, "-c", "b'x' * (300 << 20)"]).megabytes > 300


def test_a_variable_can_be_removed(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("WORD", "ours")
    assert run(["sh", "-c", "echo ${WORD-unset}"], environment={"WORD": None}).stdout == "unset\n"


def test_started_programs_run_at_once(tmp_path: Path) -> None:
    run(["mkfifo", "pipe"], tmp_path)
    with (tmp_path / "log").open("w") as log:
        reader = start(["cat", "pipe"], tmp_path, output=log)
    assert start(["sh", "-c", "echo through >pipe"], tmp_path).wait(60).status == 0
    assert reader.wait(60).stdout == ""
    assert (tmp_path / "log").read_text() == "through\n"


def test_a_call_shows_each_line_and_gives_the_status() -> None:
    lines: list[str] = []
    assert call(["sh", "-c", "echo a; echo b; exit 4"], show=lines.append) == 4
    assert lines == ["a\n", "b\n"]
