# Plugins for the other compilers, and the tests on them. docs/testing.md describes the targets.
#
#   make check-matrix
#   make check-matrix MATRIX='gcc16 cortex-m0' MATRIXFLAGS='--suite dejagnu'
#   make plugin-arm

# Holds conda-forge's compilers, as gcc13/bin/gcc and so on. Those that it lacks are installed.
COMPILERS ?= $(BUILD)/compilers

CONDA_GCCS := gcc13 gcc14 gcc15 gcc16
NATIVE_GCCS := gcc11 gcc12 $(CONDA_GCCS)
CROSS_GCCS := arm riscv aarch64
MATRIX ?= $(NATIVE_GCCS) $(basename $(notdir $(sort $(wildcard testsuite/boards/*.exp))))

# The plugin's folder and the compiler, for a native GCC or a board or a cross compiler.
board_info = $(shell sed -n 's/^set_board_info $(2) //p' $(wildcard testsuite/boards/$(1).exp) /dev/null)
folder_of = $(or $(call board_info,$(1),cleave.plugin_folder),$(1))
compiler_of = $(or $(compiler_$(1)),$(abspath $(COMPILERS))/$(1)/bin/gcc)
compiler_gcc11 := gcc-11
compiler_gcc12 := gcc-12
compiler_arm := arm-none-eabi-gcc
compiler_riscv := riscv64-unknown-elf-gcc
compiler_aarch64 := aarch64-linux-gnu-gcc-12

OTHER_PLUGINS := $(addprefix plugin-,$(NATIVE_GCCS) $(CROSS_GCCS))
.PHONY: $(OTHER_PLUGINS) cross-plugins check-matrix run-matrix check-kernels bench-dsp

# These plugins are for tests, so they are built the quickest way.
$(OTHER_PLUGINS): plugin-%: $(PURE_OBJECTS)
	@echo 'Building $(BUILD)/$*/cleave.so'
	@$(MAKE) --no-print-directory TARGET_CC='$(call compiler_of,$*)' BUILD=$(BUILD)/$* \
	  PURE_BUILD=$(PURE_BUILD) GCC_CXXFLAGS=-O0

## cross-plugins: build plugin-arm, -riscv and -aarch64; plugin-gcc11 to -gcc16 exist too
cross-plugins: $(PLUGIN) $(addprefix plugin-,$(CROSS_GCCS))

$(addprefix plugin-,$(CONDA_GCCS)): plugin-%: $(COMPILERS)/%/bin/gcc

# Two micromambas would contend for their one cache.
$(COMPILERS)/gcc%/bin/gcc:
	@command -v micromamba >/dev/null || { echo 'cleave: GCC $* comes from conda-forge;' \
	  'install micromamba, or name a folder that holds gcc$*/bin/gcc with COMPILERS=' >&2; exit 1; }
	@echo 'Installing GCC $* from conda-forge into $(COMPILERS)/gcc$*'
	@mkdir -p $(COMPILERS)
	@flock $(COMPILERS) micromamba create -q -y -p $(abspath $(COMPILERS))/gcc$* \
	  --override-channels -c conda-forge gcc=$* gxx=$* gfortran=$* gmp

## check-matrix: install every compiler and board, and test on them; MATRIX selects
check-matrix:
	@scripts/bootstrap --install check matrix
	@$(MAKE) --no-print-directory -s -j$(JOBS) run-matrix

MATRIX_ROWS = $(foreach name,$(MATRIX),$(name)$(if $(filter $(name),$(NATIVE_GCCS)),=$(call compiler_of,$(name))))

## run-matrix: check-matrix without apt-get
run-matrix: $(filter $(OTHER_PLUGINS),$(foreach name,$(MATRIX),plugin-$(call folder_of,$(name))))
	@scripts/check-matrix --build $(BUILD) --jobs $(JOBS) $(MATRIXFLAGS) $(MATRIX_ROWS)

# "scripts/check-kernels --help" lists what KERNELFLAGS may hold.
## check-kernels: count the kernels' instructions on the boards
check-kernels: $(addprefix plugin-,$(CROSS_GCCS))
	@scripts/check-kernels --build $(BUILD) --jobs $(JOBS) $(KERNELFLAGS)

# "scripts/bench-dsp --help" lists what DSPFLAGS may hold.
## bench-dsp: count the instructions of DSP kernels on the microcontrollers
bench-dsp: plugin-arm plugin-riscv
	@scripts/bench-dsp --build $(BUILD) --jobs $(JOBS) $(DSPFLAGS)
