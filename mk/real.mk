# Other people's projects, with and without the plugin. docs/testing.md and docs/benchmarks.md
# describe the targets. The --help of each one's script lists what its flags may hold.
#
#   make real-builds PROJECTS='zlib blas'
#   make compile-cost COSTFLAGS='--every 5'
#   make bench-real PROJECTS='gsl opus' REALFLAGS='--sets own --columns speed'
#   make fuzz-speed SPEEDFLAGS='--nests 1000 --seed 50000'

PROJECTS ?=
REAL_PLUGINS = $(PLUGIN) $(if $(filter newlib,$(or $(PROJECTS),newlib)),real-arm-plugin)
REAL_OPTIONS = --build $(BUILD) --jobs $(JOBS)

.PHONY: real-builds compile-cost bench-real fuzz-speed real-arm-plugin

## real-builds: build and test other projects with the plugin; PROJECTS selects
real-builds: $(REAL_PLUGINS)
	@scripts/real-builds $(REAL_OPTIONS) $(REALFLAGS) $(PROJECTS)

## compile-cost: measure what the plugin adds to other projects' compile time
compile-cost: $(REAL_PLUGINS)
	@scripts/compile-cost $(REAL_OPTIONS) $(COSTFLAGS) $(PROJECTS)

## bench-real: time real programs with and without the plugin
bench-real: $(PLUGIN)
	@scripts/bench-real $(REAL_OPTIONS) $(REALFLAGS) $(PROJECTS)

## fuzz-speed: look for random nests that the plugin slows down
fuzz-speed: $(PLUGIN)
	@scripts/fuzz-speed --cc '$(TARGET_CC)' --plugin $(PLUGIN) --output $(BUILD)/fuzz-speed $(SPEEDFLAGS)

# plugin-arm is built without optimization, and its cost is not what a user would see.
real-arm-plugin: $(PURE_OBJECTS)
	@$(MAKE) --no-print-directory TARGET_CC=$(compiler_arm) BUILD=$(BUILD)/arm PURE_BUILD=$(PURE_BUILD)
