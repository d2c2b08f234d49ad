# Builds $(BUILD)/cleave.so for the compiler $(TARGET_CC), with the host compiler $(CXX).
#
#   make
#   make TARGET_CC=arm-none-eabi-gcc BUILD=build/arm
#   make check RUNTESTFLAGS='dg.exp=distribute/*'
#
# docs/testing.md describes the targets that test and lint.

TARGET_CC ?= gcc
BUILD ?= build
CXXFLAGS ?= -O2
# WERROR=1 turns warnings into errors. It is off for users, whose compiler may be newer than ours.
WERROR ?=

VERSION := 0.1.0
PLUGIN := $(BUILD)/cleave.so
PLUGIN_DIR := $(shell $(TARGET_CC) -print-file-name=plugin 2>/dev/null)

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
objects = $(patsubst %.cc,$(BUILD)/%.o,$(1))

SOURCES := $(call find,plugin,*.cc)
# These know nothing of GCC, so the unit tests link them.
PURE_SOURCES := $(filter plugin/math/% plugin/model/%,$(SOURCES))
GCC_SOURCES := $(filter-out $(PURE_SOURCES),$(SOURCES))
UNIT_SOURCES := $(call find,testsuite/unit,*.cc)

WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
COMMON_FLAGS := -std=gnu++17 -Iplugin $(CPPFLAGS) $(CXXFLAGS)
# GCC is built without RTTI. Hidden symbols cannot collide with its own.
PLUGIN_FLAGS := $(COMMON_FLAGS) -fPIC -fno-rtti -fvisibility=hidden
GCC_FLAGS := $(PLUGIN_FLAGS) -isystem $(PLUGIN_DIR)/include -DCLEAVE_VERSION=\"$(VERSION)\"
PRECOMPILED := $(BUILD)/precompiled.h

.DELETE_ON_ERROR:
.PHONY: all check check-dejagnu check-scripts check-unit clean demo FORCE

all: $(PLUGIN)

$(PLUGIN): $(call objects,$(SOURCES)) scripts/link-plugin
	scripts/link-plugin $@ '$(TARGET_CC)' '$(CXX) $(LDFLAGS)' $(filter %.o,$^)

$(call objects,$(PURE_SOURCES)): $(BUILD)/%.o: %.cc $(BUILD)/configuration
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_FLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

$(call objects,$(GCC_SOURCES)): $(BUILD)/%.o: %.cc $(PRECOMPILED).gch
	@mkdir -p $(@D)
	$(CXX) $(GCC_FLAGS) $(WARNINGS) -include $(PRECOMPILED) -MMD -MP -c $< -o $@

# Parsing GCC's headers would otherwise be most of the build.
$(PRECOMPILED).gch: $(BUILD)/configuration
	@echo '#include "gcc/gcc.h"' >$(PRECOMPILED)
	$(CXX) $(GCC_FLAGS) $(WARNINGS) -MMD -MP -MT $@ -MF $@.d -x c++-header $(PRECOMPILED) -o $@

# Changes only when a compiler or a flag does, and then everything is rebuilt.
$(BUILD)/configuration: FORCE
	@scripts/check-prerequisites plugin '$(CXX)' '$(TARGET_CC)' $(CPPFLAGS)
	@mkdir -p $(@D)
	@{ echo $(CXX) $(GCC_FLAGS) $(LDFLAGS); $(TARGET_CC) --version; } >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(call objects,$(UNIT_SOURCES)): $(BUILD)/%.o: %.cc $(BUILD)/configuration
	@scripts/check-prerequisites unit '$(CXX)' '$(TARGET_CC)' $(CPPFLAGS)
	@mkdir -p $(@D)
	$(CXX) $(COMMON_FLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

$(BUILD)/unit-tests: $(call objects,$(UNIT_SOURCES) $(PURE_SOURCES))
	$(CXX) $(LDFLAGS) -o $@ $^ -lgtest_main -lgtest -lgmpxx -lgmp -pthread

export RUNTESTFLAGS
JOBS ?= $(shell nproc)
RUN_TESTS := scripts/run-tests --build $(BUILD) --cc '$(TARGET_CC)' --jobs $(JOBS)

check: $(PLUGIN) $(BUILD)/unit-tests
	@scripts/check-prerequisites dejagnu '$(CXX)' '$(TARGET_CC)'
	@$(RUN_TESTS) unit scripts dejagnu fuzz

check-dejagnu: $(PLUGIN)
	@scripts/check-prerequisites dejagnu '$(CXX)' '$(TARGET_CC)'
	@$(RUN_TESTS) dejagnu

check-unit: $(BUILD)/unit-tests
	@$(RUN_TESTS) unit

check-scripts: $(PLUGIN)
	@$(RUN_TESTS) scripts

# The long run; "scripts/fuzz --help" lists what FUZZFLAGS may hold.
.PHONY: check-fuzz fuzz fuzz-prover
fuzz: $(PLUGIN)
	@scripts/fuzz --cc '$(TARGET_CC)' --plugin $(PLUGIN) --failures $(BUILD)/fuzz $(FUZZFLAGS)

fuzz-prover:
	@$(MAKE) --no-print-directory fuzz FUZZFLAGS='--generator relations $(FUZZFLAGS)'

check-fuzz: $(PLUGIN)
	@$(RUN_TESTS) fuzz

demo: $(PLUGIN)
	@scripts/demo '$(TARGET_CC)' $(PLUGIN) $(BUILD)/demo

# These need the cross compilers listed in docs/address.md. "scripts/size --help" and
# "scripts/check-cross --help" list what SIZEFLAGS and CROSSFLAGS may hold.
.PHONY: cross-plugins size check-cross
cross-plugins: $(PLUGIN)
	@$(MAKE) --no-print-directory TARGET_CC=arm-none-eabi-gcc BUILD=$(BUILD)/arm
	@$(MAKE) --no-print-directory TARGET_CC=riscv64-unknown-elf-gcc BUILD=$(BUILD)/riscv
	@$(MAKE) --no-print-directory TARGET_CC=aarch64-linux-gnu-gcc-12 BUILD=$(BUILD)/aarch64

size: cross-plugins
	@scripts/size --build $(BUILD) $(SIZEFLAGS)

check-cross: cross-plugins
	@scripts/check-cross --build $(BUILD) $(CROSSFLAGS)

include $(sort $(wildcard mk/*.mk))

clean:
	rm -rf $(BUILD)

# BENCH names suites or kernels; "scripts/bench --help" lists what BENCHFLAGS may hold.
#
#   make bench BENCH="loops nests" BENCHFLAGS=--no-peers
#   make bench NEWEST_GCC=gcc-16
.PHONY: bench
bench: $(PLUGIN)
	@scripts/bench --cc '$(TARGET_CC)' --plugin $(PLUGIN) \
	  $(if $(NEWEST_GCC),--newest-gcc '$(NEWEST_GCC)') $(BENCHFLAGS) $(BENCH)

-include $(patsubst %.cc,$(BUILD)/%.d,$(SOURCES) $(UNIT_SOURCES)) $(PRECOMPILED).gch.d
