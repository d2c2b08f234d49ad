"""scripts/check-includes must refuse each include that runs the wrong way, and no other."""

from pathlib import Path

import pytest
from cleave_scripts.support.process import attempt

CHECK = Path(__file__).resolve().parents[2] / "scripts" / "check-includes"


def check(plugin: Path, name: str, text: str) -> tuple[int, str]:
    (plugin / name).parent.mkdir(parents=True, exist_ok=True)
    (plugin / name).write_text(f"// A comment.\n{text}\n")
    done = attempt([CHECK, plugin])
    return done.status, done.stdout


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("math/a.cc", "model/nest.h"),
        ("model/plan/a.cc", "gcc/gcc.h"),
        ("model/a.cc", "tree.h"),
        ("model/a.cc", "model/../gcc/gcc.h"),
        ("gcc/a.h", "model/nest.h"),
        ("analysis/lift/a.cc", "emit/builder.h"),
        ("emit/a.cc", "passes/fold/pass.h"),
        ("passes/fold/a.cc", "passes/address/pass.h"),
    ],
)
def test_an_include_the_wrong_way(tmp_path: Path, name: str, header: str) -> None:
    status, output = check(tmp_path, name, f'#include "{header}"')
    assert status == 1
    assert f"{name}:2: includes {header}" in output


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("gcc/a.h", "model/machine.h"),
        ("gcc/gcc.h", "tree.h"),
        ("passes/fold/a.cc", "passes/fold/pass.h"),
        ("plugin.cc", "passes/fold/pass.h"),
    ],
)
def test_an_include_the_right_way(tmp_path: Path, name: str, header: str) -> None:
    assert check(tmp_path, name, f'#include "{header}"') == (0, "")


def test_only_one_header_tests_the_version(tmp_path: Path) -> None:
    test = "#if GCCPLUGIN_VERSION_MAJOR >= 14"
    assert check(tmp_path, "gcc/compat.h", test) == (0, "")
    assert "emit/a.cc:2: only gcc/compat.h" in check(tmp_path, "emit/a.cc", test)[1]
