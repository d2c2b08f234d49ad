"""ccache must hit until the plugin or an argument changes, and then miss."""

import os
import shutil

from scratch import EXAMPLES, PLUGIN, ScratchTest, change_plugin

SOURCE = EXAMPLES / "src/filter.c"
# ccache does not trust a file as new as the compilation.
LONG_AGO = (1e9, 1e9)


class CacheTest(ScratchTest):
    def setUp(self) -> None:
        self.require("ccache")
        super().setUp()
        self.cc = self.compiler()
        self.plugin = self.own_directory() / "plugin/cleave.so"
        shutil.copy(PLUGIN, self.plugin)
        os.utime(self.plugin, LONG_AGO)
        shutil.copytree(SOURCE.parent, self.work, dirs_exist_ok=True)
        for file in self.work.iterdir():
            os.utime(file, LONG_AGO)
        self.log = self.scratch / "log"
        self.environment |= {
            "CCACHE_DIR": str(self.scratch / "cache"),
            "CCACHE_CONFIGPATH": str(self.scratch / "no.conf"),
            "CCACHE_STATSLOG": str(self.log),
            "CCACHE_SLOPPINESS": "include_file_ctime",
        }

    def outcome(self, *flags: str) -> str:
        self.log.write_text("")
        self.succeed("ccache", self.cc, "-O2", "-MD", *flags, "-c", SOURCE.name)
        outcomes = {"cache_miss", "direct_cache_hit", "preprocessed_cache_hit"}
        (outcome,) = outcomes.intersection(self.log.read_text().split())
        return outcome

    def assert_follows_plugin(self, flag: str, hit: str) -> None:
        self.assertEqual([self.outcome(flag), self.outcome(flag)], ["cache_miss", hit])
        change_plugin(self.plugin)
        os.utime(self.plugin, LONG_AGO)
        self.assertEqual([self.outcome(flag), self.outcome(flag)], ["cache_miss", hit])
        self.assertEqual(self.outcome(flag, "-fplugin-arg-cleave-limit=1"), "cache_miss")
        self.assertEqual(self.outcome(flag, "-fplugin-arg-cleave-limit=2"), "cache_miss")

    def test_path(self) -> None:
        self.assert_follows_plugin(f"-fplugin={self.plugin}", "direct_cache_hit")

    def test_short_name(self) -> None:
        self.assert_follows_plugin("-fplugin=cleave", "direct_cache_hit")

    def test_short_name_without_direct_mode(self) -> None:
        self.environment["CCACHE_NODIRECT"] = "1"
        self.assert_follows_plugin("-fplugin=cleave", "preprocessed_cache_hit")

    def test_path_in_depend_mode(self) -> None:
        self.environment["CCACHE_DEPEND"] = "1"
        self.assert_follows_plugin(f"-fplugin={self.plugin}", "direct_cache_hit")

    def test_the_fingerprint_changes_nothing_else(self) -> None:
        (self.work / "where.c").write_text(
            "const char *file = __FILE__, *base = __BASE_FILE__; int line = __LINE__;\n"
        )
        for flags in (["-E"], ["-E", "-P"], ["-E", "-fdirectives-only"], ["-M"], ["-E", "-g3"]):
            with self.subTest(flags):
                stock = self.succeed(self.cc, *flags, "where.c").splitlines()
                ours = self.succeed(self.cc, "-fplugin=cleave", *flags, "where.c").splitlines()
                self.assertEqual([line for line in ours if "cleave" not in line], stock)
                self.assertEqual(len(ours) - len(stock), 0 if {"-P", "-M"} & {*flags} else 2)
