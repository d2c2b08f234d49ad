"""What `make` says of a compiler that cleave does not support."""

from scratch import ROOT, TARGET_CC, ScratchTest, write_script


class ReleaseTest(ScratchTest):
    def check(self, release: str) -> list[str]:
        text = f'[ "$1" = -dumpversion ] && exec echo {release}\nexec {TARGET_CC} "$@"'
        compiler = write_script(self.scratch / "vendor-gcc", text)
        return [str(ROOT / "scripts/check-prerequisites"), "plugin", "g++", str(compiler)]

    def test_an_old_release_is_refused_with_those_that_are_supported(self) -> None:
        self.refuse("is GCC 5.4.0, and cleave supports GCC 11 to 16", *self.check("5.4.0"))

    def test_a_later_release_is_tried(self) -> None:
        self.assertIn("trying it all the same", self.succeed(*self.check("17")))

    def test_a_supported_release_draws_no_message(self) -> None:
        self.assertEqual(self.succeed(*self.check("12-posix")), "")
