# The parts of the manual that are made from the sources. All are committed.

.PHONY: docs-limits docs-remarks docs-screenshot

## docs-limits: write the manual's tables of limits from plugin/gcc/options.cc
docs-limits:
	scripts/limits-tables

## docs-remarks: write docs/remarks.md from the table of advice
docs-remarks:
	scripts/remarks-page >docs/remarks.md

## docs-screenshot: take docs/report.png again
docs-screenshot: $(PLUGIN)
	scripts/report-screenshot --cc '$(TARGET_CC)' --plugin $(PLUGIN) docs/report.png
