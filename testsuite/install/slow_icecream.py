"""`make check-icecream`: compile through a scheduler and two daemons of the test's own.

Icecream broadcasts, so all of it runs in a new network namespace that has only a loopback
interface. Debian's package is unpacked, since installing it would start a daemon outside. The
daemon that compiles changes its root directory, which needs root.
"""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from cleave_scripts.support.debian import Package, unpack
from cleave_scripts.support.errors import ScriptError
from remote import RemoteTest
from scratch import BUILD, ROOT

DOWNLOADS = ROOT / BUILD / "downloads"
ICECC = DOWNLOADS / "icecc"
NETWORK = ["--netname", "cleave-test", "--user-uid", "nobody", "-vvv"]


def current_network() -> str:
    return os.readlink("/proc/self/ns/net")


def is_isolated() -> bool:
    """Whether main has moved this process out of the network that it started in."""
    return os.environ.get("CLEAVE_OUTER_NETWORK", current_network()) != current_network()


class IcecreamTest(RemoteTest):
    def setUp(self) -> None:
        self.assertTrue(is_isolated(), "run this with make check-icecream")
        super().setUp()
        self.plugin = shutil.copy(ROOT / BUILD / "cleave.so", self.scratch)
        self.state = self.scratch / "state"
        self.state.mkdir()
        shutil.chown(self.state, "nobody")
        self.scheduler = self.start("scheduler", ICECC / "sbin/icecc-scheduler", *NETWORK)
        self.wait_for(self.scheduler, lambda text: "scheduler ready" in text)
        self.start_daemon("client", "--max-processes", "0", "--no-remote")
        self.server = self.start_daemon("server", "--max-processes", "1", "--port", "10246")
        self.wait_for(self.scheduler, lambda text: text.count("login ") >= 2)
        self.environment |= {
            "ICECC_TEST_SOCKET": str(self.state / "client.socket"),
            # Otherwise a job that prints anything, such as a remark, is done again locally.
            "ICECC_CARET_WORKAROUND": "0",
            # Both daemons have one address, which would make the client compile by itself.
            "ICECC_TEST_REMOTEBUILD": "1",
            "ICECC_PREFERRED_HOST": "server",
            "ICECC_DEBUG": "debug",
        }

    def start_daemon(self, name: str, *options: str) -> Path:
        command = [*NETWORK, "-N", name, "--scheduler-host", "127.0.0.1", *options]
        command += ["--env-basedir", str(self.state / name)]
        path = str(self.state / f"{name}.socket")
        return self.start(name, ICECC / "sbin/iceccd", *command, ICECC_TEST_SOCKET=path)

    def test_objects_are_identical_to_local_ones(self) -> None:
        gcc = shutil.which("gcc") or "gcc"
        options = ["--addfile", self.plugin, "--compression", "none"]
        self.succeed(ICECC / "bin/icecc-create-env", gcc, *options)
        (self.environment["ICECC_VERSION"],) = map(str, self.work.glob("*.tar"))
        compiler = [gcc, f"-fplugin={self.plugin}", "-fplugin-arg-cleave-max-depth=3"]
        remote = ["timeout", "60", str(ICECC / "bin/icecc"), *compiler]
        try:
            jobs = self.assert_same_objects(compiler, remote)
        except AssertionError as failure:
            if "No suitable host found" in self.scheduler.read_text():
                failure.add_note("Icecream gives no job to a fully loaded machine. Is this one?")
            raise
        self.wait_for(self.server, lambda text: text.count("completed with exit code 0") == jobs)

    def test_the_short_name_stays_local(self) -> None:
        cc = self.compiler()
        self.install(cc)
        output = self.succeed(ICECC / "bin/icecc", cc, "-fplugin=cleave", "-c", self.query)
        self.assertIn("-fplugin=cleave missing, building locally", output)


def main() -> None:
    if os.geteuid() != 0:
        sys.exit("check-icecream: icecream's daemon needs root")
    if is_isolated():
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        unittest.main()
    try:
        unpack(Package("icecc", "binary"), DOWNLOADS)
    except ScriptError as error:
        sys.exit(f"check-icecream: {error}")
    os.environ["CLEAVE_OUTER_NETWORK"] = current_network()
    os.execvp("unshare", ["unshare", "--net", sys.executable, "-B", *sys.argv])


if __name__ == "__main__":
    main()
