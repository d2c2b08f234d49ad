# Builds $(BUILD)/cleave.so for the compiler $(TARGET_CC), with the host compiler $(CXX).
#
#   make
#   make TARGET_CC=arm-none-eabi-gcc BUILD=build/arm
#   make check RUNTESTFLAGS='dg.exp=distribute/*'
#
# `make help` lists the targets, from the comments that start with ##.

TARGET_CC ?= gcc
BUILD ?= build
CXXFLAGS ?= -O2
# WERROR=1 turns warnings into errors. It is off for users, whose compiler may be newer than ours.
WERROR ?=
# Builds for several compilers may share one folder for the objects that know nothing of GCC.
PURE_BUILD ?= $(BUILD)
# Added to CXXFLAGS for the other objects, which are compiled again for each compiler.
GCC_CXXFLAGS ?=
# Sources are compiled a folder at a time, which takes less than half as long. UNITY=0 compiles each
# file alone, so that a small change is rebuilt sooner.
UNITY ?= 1

include mk/settings.mk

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
PURE_FILE_OBJECTS := $(patsubst %.cc,$(PURE_BUILD)/%.o,$(PURE_SOURCES))
PURE_FOLDER_OBJECTS := $(patsubst %/,$(PURE_BUILD)/%/unity.o,$(sort $(dir $(PURE_SOURCES))))
PURE_OBJECTS := $(if $(filter-out 0,$(UNITY)),$(PURE_FOLDER_OBJECTS),$(PURE_FILE_OBJECTS))
FOLDER_OBJECTS := $(patsubst %/,$(BUILD)/%/unity.o,$(sort $(dir $(GCC_SOURCES))))
GCC_OBJECTS := $(if $(filter-out 0,$(UNITY)),$(FOLDER_OBJECTS),$(call objects,$(GCC_SOURCES)))
UNIT_OBJECTS := $(patsubst %.cc,$(PURE_BUILD)/%.o,$(UNIT_SOURCES))

WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
COMMON_FLAGS := -std=gnu++17 -Iplugin $(CPPFLAGS) $(CXXFLAGS)
# GCC is built without RTTI. Hidden symbols cannot collide with its own.
PLUGIN_FLAGS := $(COMMON_FLAGS) -fPIC -fno-rtti -fvisibility=hidden
GCC_FLAGS := $(PLUGIN_FLAGS) $(GCC_CXXFLAGS) -isystem $(PLUGIN_DIR)/include \
  -DCLEAVE_VERSION=\"$(VERSION)\"
PRECOMPILED := $(BUILD)/precompiled.h

.DELETE_ON_ERROR:
.PHONY: all check check-dejagnu check-scripts check-unit clean demo help prerequisites FORCE

## all: build BUILD/cleave.so for TARGET_CC; the default
all: $(PLUGIN)

$(PLUGIN): $(PURE_OBJECTS) $(GCC_OBJECTS) scripts/link-plugin plugin/exports.map
	scripts/link-plugin $@ '$(TARGET_CC)' '$(CXX) $(LDFLAGS)' $(filter %.o,$^)

$(PURE_FILE_OBJECTS): $(PURE_BUILD)/%.o: %.cc $(PURE_BUILD)/pure-configuration
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_FLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

$(call objects,$(GCC_SOURCES)): $(BUILD)/%.o: %.cc $(PRECOMPILED).gch
	@mkdir -p $(@D)
	$(CXX) $(GCC_FLAGS) $(WARNINGS) -include $(PRECOMPILED) -MMD -MP -c $< -o $@

# A folder is newer than its object when a file has come or gone.
define list_folder
@mkdir -p $(@D)
@printf '#include "%s"\n' $(patsubst plugin/%,%,$(sort $(wildcard $*/*.cc))) >$(@:.o=.cc)
endef

$(PURE_FOLDER_OBJECTS): $(PURE_BUILD)/%/unity.o: % $(PURE_BUILD)/pure-configuration
	$(list_folder)
	$(CXX) $(PLUGIN_FLAGS) $(WARNINGS) -Wno-subobject-linkage -MMD -MP -c $(@:.o=.cc) -o $@

$(FOLDER_OBJECTS): $(BUILD)/%/unity.o: % $(PRECOMPILED).gch
	$(list_folder)
	$(CXX) $(GCC_FLAGS) $(WARNINGS) -Wno-subobject-linkage -include $(PRECOMPILED) -MMD -MP \
	  -c $(@:.o=.cc) -o $@

# Parsing GCC's headers would otherwise be most of the build.
$(PRECOMPILED).gch: $(BUILD)/configuration
	@echo '#include "gcc/gcc.h"' >$(PRECOMPILED)
	$(CXX) $(GCC_FLAGS) $(WARNINGS) -MMD -MP -MT $@ -MF $@.d -x c++-header $(PRECOMPILED) -o $@

# Writes what the commands $(1) print to the target, unless it holds that already.
record = mkdir -p $(@D) && now=$$($(1)) && \
  { [ "$$now" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$now" >$@; }

# These change only when a compiler or a flag does, and then their objects are rebuilt.
$(BUILD)/configuration: FORCE | prerequisites
	@$(call record,echo $(CXX) $(GCC_FLAGS) $(LDFLAGS); $(TARGET_CC) --version)

$(PURE_BUILD)/pure-configuration: FORCE | prerequisites
	@$(call record,echo $(CXX) $(PLUGIN_FLAGS) $(LDFLAGS); $(CXX) --version)

prerequisites:
	@scripts/check-prerequisites plugin '$(CXX)' '$(TARGET_CC)' $(CPPFLAGS)

$(UNIT_OBJECTS): $(PURE_BUILD)/%.o: %.cc $(PURE_BUILD)/pure-configuration
	@scripts/check-prerequisites unit '$(CXX)' '$(TARGET_CC)' $(CPPFLAGS)
	@mkdir -p $(@D)
	$(CXX) $(COMMON_FLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(PURE_OBJECTS)
	$(CXX) $(LDFLAGS) -o $@ $^ -lgtest_main -lgtest -lgmpxx -lgmp -pthread

export RUNTESTFLAGS PYTESTFLAGS
JOBS ?= $(shell nproc)
RUN_TESTS := scripts/run-tests --build $(BUILD) --cc '$(TARGET_CC)' --jobs $(JOBS)

## check: run the unit, script and compiler tests, and a short fuzzing run
check: $(PLUGIN) $(BUILD)/unit-tests
	@scripts/check-prerequisites dejagnu '$(CXX)' '$(TARGET_CC)'
	@$(RUN_TESTS) unit scripts dejagnu fuzz

## check-dejagnu: the compiler tests; RUNTESTFLAGS selects
check-dejagnu: $(PLUGIN)
	@scripts/check-prerequisites dejagnu '$(CXX)' '$(TARGET_CC)'
	@$(RUN_TESTS) dejagnu

## check-unit: the unit and property tests
check-unit: $(BUILD)/unit-tests
	@$(RUN_TESTS) unit

## check-scripts: the tests of the scripts and tools; PYTESTFLAGS selects
check-scripts: $(PLUGIN)
	@$(RUN_TESTS) scripts

## demo: time an example with and without the plugin
demo: $(PLUGIN)
	@scripts/demo '$(TARGET_CC)' $(PLUGIN) $(BUILD)/demo

# These need the cross compilers of the group `matrix` in scripts/packages. "scripts/size --help"
# and "scripts/check-cross --help" list what SIZEFLAGS and CROSSFLAGS may hold.
.PHONY: size check-cross
## size: measure code size on the boards
size: cross-plugins
	@scripts/size --build $(BUILD) $(SIZEFLAGS)

## check-cross: run the address tests under QEMU
check-cross: cross-plugins
	@scripts/check-cross --build $(BUILD) $(CROSSFLAGS)

include $(filter-out mk/settings.mk,$(sort $(wildcard mk/*.mk)))

## help: print this list
help:
	@sed -n 's/^## //p' Makefile $(sort $(wildcard mk/*.mk)) | sort -t: -k1,1 | \
	  awk -F': ' '{ printf "%-21s %s\n", $$1, substr($$0, length($$1) + 3) }'

## clean: remove BUILD
clean:
	rm -rf $(BUILD)

# BENCH names suites or kernels; "scripts/bench --help" lists what BENCHFLAGS may hold.
#
#   make bench BENCH="loops nests" BENCHFLAGS=--no-peers
#   make bench NEWEST_GCC=gcc-16
.PHONY: bench
## bench: time the kernels; BENCH selects
bench: $(PLUGIN)
	@scripts/bench --cc '$(TARGET_CC)' --plugin $(PLUGIN) \
	  $(if $(NEWEST_GCC),--newest-gcc '$(NEWEST_GCC)') $(BENCHFLAGS) $(BENCH)

-include $(patsubst %.o,%.d,$(PURE_OBJECTS) $(GCC_OBJECTS) $(UNIT_OBJECTS)) $(PRECOMPILED).gch.d
