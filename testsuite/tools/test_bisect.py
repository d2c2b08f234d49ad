"""cleave-bisect must find the one transformation that a test depends on, or say why it cannot."""

import os
import re
import shlex
import shutil

from tool_case import CC, HERE, ROOT, WITH_PLUGIN, ToolCase, needs_host

# With no header it compiles quickly. It has one test that fold removes and one base to share.
SMALL = """void fail(void) __attribute__((noreturn));
void sum(int i, int j, int n, int m) {
  if (i < n && j < m && i + j >= n + m)
    fail();
}
__attribute__((cold)) void start(int x) {
  volatile int *device = (volatile int *)0x40012c00;
  device[1] = x; device[2] = x; device[3] = x; device[4] = x;
}
"""
CHECKED = """void fail(void) __attribute__((noreturn));
void add(int n, int size, int *a) {
  for (int i = 0; i < n; i++) {
    if (i >= size)
      fail();
    a[i] += 3;
  }
}
"""
COMPILE = f"{shlex.join(WITH_PLUGIN)} -S small.c"
CHECK_IS_KEPT = "grep -q fail small.s"


@needs_host
class ProjectTest(ToolCase):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(HERE / "overlap", self.directory, dirs_exist_ok=True)
        self.kernel = (self.directory / "kernel.c").read_text()
        self.write("left/kernel.c", self.kernel)
        self.write("right/kernel.c", self.kernel)

    def make(self, *flags: str) -> list[str]:
        cache = ["ccache"] if shutil.which("ccache") else []
        cflags = shlex.join([*WITH_PLUGIN[len(CC) :], "-fplugin-arg-cleave-force", *flags])
        return ["make", "-B", "-j3", f"CC={shlex.join([*cache, *CC])}", f"CFLAGS={cflags}"]

    def find(self, command: list[str]) -> str:
        """Also checks the finding, and that CLEAVE_OFF in that place mends the program."""
        self.execute(*command, status=2)
        found = self.bisect("--confirm", "0", "--", *command).stdout
        self.assertRegex(found, r"right/kernel.c:14:\d+: optimized: cleave: distributed")
        self.assertIn("CLEAVE_OFF before the function 'second' (right/kernel.c:14)", found)
        self.assertIn("everywhere else, the command passes", found)
        self.write("right/kernel.c", self.kernel.replace("LOOP(second)", "CLEAVE_OFF LOOP(second)"))
        self.execute(*command)
        self.write("right/kernel.c", self.kernel)
        return found

    def test_parallel_make_with_two_files_of_one_name(self) -> None:
        flag = "-fplugin-arg-cleave-disable=distribute"
        self.assertIn(f"compile right/kernel.c with {flag}", self.find(self.make()))
        self.execute(*self.make(), f"right_flags={flag}")

    def test_link_time_optimization(self) -> None:
        flag = "-fplugin-arg-cleave-disable=distribute"
        self.assertIn(f"link with {flag}", self.find(self.make("-flto")))
        self.execute(*self.make("-flto"), f"LDFLAGS={flag}")

    def test_a_command_that_rebuilds_only_some_files(self) -> None:
        command = [word for word in self.make() if word != "-B"]
        done = self.bisect("--", *command, "-W", "left/kernel.c", status=1)
        self.assertRegex(done.stderr, "did not compile (main|right/kernel).c again")


@needs_host
class SmallTest(ToolCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("small.c", SMALL)

    def stop(self, script: str, *options: str) -> str:
        return self.bisect(*options, "--", "sh", "-c", script, status=1).stderr

    def test_a_removed_test(self) -> None:
        done = self.bisect("--", "sh", "-c", f"{COMPILE} && {CHECK_IS_KEPT}")
        self.assertRegex(done.stdout, r"small.c:3:\d+: optimized: cleave: removed a test: ")
        self.assertIn("run 3: the first 1 of 2, about 1 step left ... failed", done.stderr)
        (flag,) = re.findall(r"-fplugin-arg\S+", done.stdout)
        self.execute("sh", "-c", f"{COMPILE} {flag} && {CHECK_IS_KEPT}")

    def test_checks_that_the_loop_pass_removes_are_switched_off_with_fold(self) -> None:
        self.write("small.c", CHECKED)
        test = "-fopt-info 2>remarks && ! grep -q 'removed . check' remarks"
        found = self.bisect("--confirm", "0", "--", "sh", "-c", f"{COMPILE} {test}").stdout
        self.assertIn("-fplugin-arg-cleave-disable=fold", found)
        self.execute("sh", "-c", f"{COMPILE} -fplugin-arg-cleave-disable=fold {test}")

    def test_a_compiler_that_dies_before_its_remark(self) -> None:
        # The first line of its log is whole, and the second is cut short.
        crash = 'log=$(echo "$CLEAVE_BISECT"/*.log); sed -i 2,\\$d "$log"; printf { >>"$log"; false'
        script = f"{COMPILE}; {CHECK_IS_KEPT} || {{ {crash}; }}"
        found = self.bisect("--confirm", "0", "--", "sh", "-c", script).stdout
        self.assertIn("the compiler stopped in cleave-fold before its remark", found)
        self.assertIn("CLEAVE_OFF before the function 'sum'", found)

    def test_a_damaged_log(self) -> None:
        remark = '{"key":"1","file":"a.c","line":1,"column":1,"ids":[],"remark":"unasked"}'
        for line in ("text", "[]", "{}", '{"key":3,"file":"a.c","line":1}', remark, "[" * 9999):
            with self.subTest(line[:40]):
                self.write("line", line + "\n")
                self.assertIn("log 1.log is damaged", self.stop('cp line "$CLEAVE_BISECT/1.log"'))

    def test_a_crash_and_a_second_culprit(self) -> None:
        script = f"{COMPILE} -fopt-info 2>&1 | grep cleave && kill -SEGV $$; true"
        done = self.bisect("--confirm", "0", "--", "sh", "-c", script)
        self.assertIn("transformation 1 of 2, in 'sum'", done.stdout)
        self.assertIn("still fails", done.stdout)
        self.assertIn("Segmentation fault", done.stderr)

    def test_a_hang_is_ended_with_its_children(self) -> None:
        script = f"{COMPILE}; sleep 1000 & echo $! >pid; wait"
        self.assertIn("timed out after 2 s", self.stop(script, "--timeout", "2"))
        if (self.directory / "pid").exists():
            state = self.execute("sh", "-c", "cat /proc/$(cat pid)/stat || true").stdout
            self.assertRegex(state, r"^$|\) Z ")

    def test_a_command_that_always_fails(self) -> None:
        message = self.stop(f"{COMPILE}; printf 'wrong \\033[2J'; false")
        self.assertIn("fails with no transformation at all", message)
        self.assertIn("| wrong \\x1b[2J", message)

    def test_a_command_that_always_passes(self) -> None:
        self.assertIn("passes with all 2 transformations", self.stop(COMPILE))

    def test_a_command_that_builds_only_once(self) -> None:
        self.assertIn("compiled nothing this time", self.stop(f"test -e small.s || {COMPILE}"))

    def test_a_command_without_the_plugin(self) -> None:
        self.assertIn("no compiler loaded the plugin", self.stop(f"{shlex.join(CC)} -S small.c"))

    def test_a_flaky_command(self) -> None:
        script = f"{COMPILE}; echo >>runs; test $(wc -l <runs) != 2"
        self.assertIn("the command is flaky", self.stop(script))

    def test_a_stale_variable_is_an_error_of_the_compiler(self) -> None:
        done = self.execute("env", "CLEAVE_BISECT=gone", *WITH_PLUGIN, "-S", "small.c", status=1)
        self.assertRegex(done.stderr, "cannot use the directory .gone.*CLEAVE_BISECT")


class ArgumentTest(ToolCase):
    def test_the_command_is_not_read_by_a_shell(self) -> None:
        self.bisect("--", "touch", "a b; $HOME", "--", "--timeout", status=1)
        self.assertCountEqual(os.listdir(self.directory), ["a b; $HOME", "--timeout"])
        self.assertIn("sh -c", self.bisect("--", "make && ./test", status=1).stderr)

    def test_bad_arguments(self) -> None:
        self.assertIn("give the command", self.bisect("--", status=2).stderr)
        self.assertIn("above 0", self.bisect("--timeout", "0", "--", "true", status=2).stderr)
        self.assertIn("whole number", self.bisect("--confirm", "x", "--", "true", status=2).stderr)

    def test_a_link_to_the_launcher_works(self) -> None:
        (self.directory / "link").symlink_to(ROOT / "tools" / "cleave-bisect")
        self.assertIn("COMMAND", self.execute("./link", "--help").stdout)
