# `make lint`, which the Makefile includes. Each tool is also a target of its own.

RUFF ?= $(or $(wildcard build/tools/bin/ruff),ruff)

# The files in the tree whose first line matches a pattern.
scripts_run_by = $(shell find scripts tools .ci debian/tests examples -type f ! -name '*.pyc' -exec \
  awk 'FNR == 1 && /^.!.*$(1)/ { print FILENAME }' {} +)

CXX_FILES = $(SOURCES) $(UNIT_SOURCES) $(ENCODING_SOURCES) \
  $(call find,plugin testsuite/unit testsuite/encodings,*.h)
PYTHON_FILES = $(sort $(call scripts_run_by,python) $(call find,scripts testsuite tools,*.py))
SHELL_FILES = $(call scripts_run_by,sh$$) $(wildcard testsuite/real/test-*)
TIDIED = $(patsubst %.o,%.tidy,$(PURE_FOLDER_OBJECTS) $(FOLDER_OBJECTS) $(UNIT_OBJECTS))

.PHONY: lint lint-format lint-includes lint-python lint-shell lint-tidy lint-warnings format

## lint: run lint-format, -includes, -python, -shell, -tidy and -warnings
lint: lint-format lint-includes lint-python lint-shell lint-tidy lint-warnings

lint-format:
	@clang-format --dry-run --Werror $(CXX_FILES)

lint-includes:
	@scripts/check-includes plugin

lint-python:
	$(RUFF) check --quiet $(PYTHON_FILES)
	$(RUFF) format --check --quiet $(PYTHON_FILES)
	mypy --strict --scripts-are-modules --cache-dir $(BUILD)/mypy $(PYTHON_FILES)

lint-shell:
	shellcheck $(SHELL_FILES)

lint-tidy: $(TIDIED)

# An object is rebuilt when its source or a header changes, and so is checked again just then. The
# plugin is checked a folder at a time, since most of the time goes to headers.
$(TIDIED): %.tidy: %.o .clang-tidy
	@echo clang-tidy $*
	@clang-tidy --quiet $(if $(filter $<,$(UNIT_OBJECTS)),$(patsubst $(PURE_BUILD)/%,%,$*).cc -- \
	  $(COMMON_FLAGS),--config-file=.clang-tidy $*.cc -- $(GCC_FLAGS) \
	  $(if $(filter $<,$(FOLDER_OBJECTS)),-include gcc/gcc.h)) -fno-caret-diagnostics
	@touch $@

# Objects built without -Werror may have drawn warnings, so they cannot be reused.
ifeq ($(WERROR),)
lint-warnings:
	$(MAKE) WERROR=1 BUILD=$(BUILD)/werror $@
else
lint-warnings: $(PLUGIN) $(BUILD)/unit-tests
endif

## format: rewrite C++ and Python in the project's format
format:
	@clang-format -i $(CXX_FILES)
	$(RUFF) format --quiet $(PYTHON_FILES)
