# The files of docs/ that are made from the tools. Both are committed.

.PHONY: docs-remarks docs-screenshot

## docs-remarks: write docs/remarks.md from the table of advice
docs-remarks:
	scripts/remarks-page >docs/remarks.md

## docs-screenshot: take docs/report.png again
docs-screenshot: $(PLUGIN)
	scripts/report-screenshot --cc '$(TARGET_CC)' --plugin $(PLUGIN) docs/report.png
