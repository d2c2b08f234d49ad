# Random programs, and mutants of the plugin; see docs/testing.md. "scripts/fuzz --help" and
# "scripts/mutate --help" list what FUZZFLAGS and MUTATEFLAGS may hold.

.PHONY: check-fuzz fuzz fuzz-boards fuzz-campaign fuzz-edits fuzz-hardened fuzz-prover
.PHONY: fuzz-reduce mutate

FUZZ = scripts/fuzz --cc '$(TARGET_CC)' --plugin $(PLUGIN) --failures $(BUILD)/fuzz --jobs $(JOBS)
# Fuzzes the board $(1), whose plugin is in the folder $(2), from the seed $(3).
fuzz_board = echo '== $(1)' && $(FUZZ) --board $(1) --plugin $(BUILD)/$(2)/cleave.so \
  --failures $(BUILD)/$(2)/fuzz --batches 6 --functions 40 --seed $(3) --min-forced 34 \
  $(FUZZFLAGS)

## check-fuzz: the short fuzzing run
check-fuzz: $(PLUGIN)
	@$(RUN_TESTS) fuzz

## fuzz: compare random programs with and without the plugin; FUZZFLAGS selects
fuzz: $(PLUGIN)
	@$(FUZZ) $(FUZZFLAGS)

## fuzz-prover: fuzz the prover alone
fuzz-prover: $(PLUGIN)
	@$(FUZZ) --generator relations $(FUZZFLAGS)

## fuzz-hardened: random programs with the checks of sanitizers, -ftrapv and _FORTIFY_SOURCE
fuzz-hardened: $(PLUGIN)
	@$(FUZZ) $(addprefix --generator ,sanitizer_stops sanitizer_reports trapv fortified) $(FUZZFLAGS)

## fuzz-campaign: the long fuzzing run
fuzz-campaign: $(PLUGIN)
	@$(FUZZ) --batches 150 --functions 100 --keep-going --min-forced 34 \
	  --require distributed reordered split peeled interchanged jammed tiled \
	  unchecked folded answered rebased $(FUZZFLAGS)
	@$(FUZZ) --seed 10001 --batches 430 --functions 200 --keep-going --min-forced 34 \
	  $(addprefix --generator small_,idiom relations address) $(FUZZFLAGS)
	@$(FUZZ) --seed 20001 --batches 80 --functions 50 --keep-going \
	  $(addprefix --generator ,mixed_types punned restricted guarded_invariant conditionally_set \
	  small_array) $(FUZZFLAGS)
	@$(FUZZ) --seed 30001 --batches 100 --functions 50 --keep-going \
	  --require prefix ring borders-split unit-stride cursor expanded opaque prefetched \
	  $(addprefix --generator ,border stream row_table blocks square scratch opaque gather cursor \
	    library_call dense_rows) $(FUZZFLAGS)

EDITS := distributed interchanged vectorized jammed tiled fused skewed split sized \
  triangle-cut packed
# NEON has no masks, which the other vector operations need.
NEON_OPERATIONS := $(addprefix vector-,access reversed turned buffer arithmetic select conversion \
  shift function counter lane-by-lane overlap)
FUZZ_EDITS = $(FUZZ) --generator lanes --batches 2000 --functions 60 --keep-going --at-least 1000 \
  --until-met --require $(EDITS)

## fuzz-edits: fuzz small nests here and on AArch64, and require each edit 1,000 times
fuzz-edits: $(PLUGIN) plugin-aarch64
	@$(FUZZ_EDITS) 'vector-*' $(FUZZFLAGS)
	@$(FUZZ_EDITS) $(NEON_OPERATIONS) --board aarch64 --plugin $(BUILD)/aarch64/cleave.so \
	  --failures $(BUILD)/aarch64/fuzz $(FUZZFLAGS)

## fuzz-boards: fuzz on each board, under QEMU
fuzz-boards: cross-plugins
	@$(call fuzz_board,cortex-m0,arm,1)
	@$(call fuzz_board,cortex-m4,arm,101)
	@$(call fuzz_board,cortex-m55,arm,401)
	@$(call fuzz_board,rv32imac,riscv,201)
	@$(call fuzz_board,aarch64,aarch64,301)

## fuzz-reduce: shrink the failure in the folder CASE
fuzz-reduce:
	@test -x '$(CASE)/reduce' || { echo 'CASE must name a folder that the fuzzer wrote for a' \
	  'failure in C or C++, such as CASE=$(BUILD)/fuzz/nest_17_4' >&2; exit 2; }
	@'$(CASE)/reduce' --n $(JOBS)

## mutate: check that the tests catch broken copies of the plugin
mutate: $(PLUGIN)
	@scripts/mutate --build $(BUILD) $(MUTATEFLAGS)
