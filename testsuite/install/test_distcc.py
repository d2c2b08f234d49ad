"""Compiling through a distccd of the test's own, on the loopback address and without discovery."""

import os
import shutil
import socket

from remote import RemoteTest
from scratch import EXAMPLES, SOURCES, native_only


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@native_only
class DistccTest(RemoteTest):
    def setUp(self) -> None:
        self.require("distcc", "distccd")
        super().setUp()
        self.cc = self.compiler()
        self.install(self.cc)
        wrapper = shutil.copy(EXAMPLES / "distcc/cleave-gcc", self.cc.parent)
        allowed = self.scratch / "commands"
        allowed.write_text(f"{wrapper}\n")

        port = free_port()
        self.environment |= {
            "PATH": f"{self.cc.parent}:{os.environ['PATH']}",
            "DISTCC_DIR": str(self.work),
            "DISTCC_HOSTS": f"127.0.0.1:{port}",
            # Never compile here instead.
            "DISTCC_FALLBACK": "0",
            "DISTCC_SKIP_LOCAL_RETRY": "1",
        }
        command = ["distccd", "--daemon", "--no-detach", "--jobs=1", "--log-stderr", "--verbose"]
        command += ["--listen=127.0.0.1", "--allow=127.0.0.1", f"--port={port}"]
        self.log = self.start("distccd", *command, DISTCC_CMDLIST=str(allowed))
        self.wait_for(self.log, lambda text: "daemon started" in text)

    def test_objects_are_identical_to_local_ones(self) -> None:
        argument = "-fplugin-arg-cleave-max-depth=3"
        jobs = self.assert_same_objects(
            [self.cc, "-fplugin=cleave", argument], ["distcc", "cleave-gcc", argument]
        )
        self.wait_for(self.log, lambda text: text.count("COMPILE_OK") == jobs)

    def test_debugging_information_is_all_that_may_differ(self) -> None:
        """Separate preprocessing moves columns, with or without the plugin."""
        self.succeed("cleave-gcc", "-O2", "-g", "-c", SOURCES[1], "-o", "local.o")
        self.succeed("distcc", "cleave-gcc", "-O2", "-g", "-c", SOURCES[1], "-o", "remote.o")
        self.succeed("strip", "--strip-debug", "local.o", "remote.o")
        self.succeed("cmp", "local.o", "remote.o")

    def test_the_server_lets_no_client_name_a_plugin(self) -> None:
        """This is why there is a wrapper."""
        command = ["distcc", "cleave-gcc", "-fplugin=cleave", "-c", str(SOURCES[0])]
        self.refuse("failed to distribute", *command)
        self.wait_for(self.log, lambda text: "-fplugin= and/or -specs= passed" in text)
