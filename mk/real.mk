# Other people's projects, with and without the plugin. docs/real-builds.md describes the targets.
# "scripts/real-builds --help" and "scripts/compile-cost --help" list what REALFLAGS and COSTFLAGS
# may hold.
#
#   make real-builds PROJECTS='zlib blas'
#   make compile-cost COSTFLAGS='--every 5'

PROJECTS ?=
REAL_PLUGINS = $(PLUGIN) $(if $(filter newlib,$(or $(PROJECTS),newlib)),real-arm-plugin)
REAL_OPTIONS = --build $(BUILD) --jobs $(JOBS)

.PHONY: real-builds compile-cost real-arm-plugin

real-builds: $(REAL_PLUGINS)
	@scripts/real-builds $(REAL_OPTIONS) $(REALFLAGS) $(PROJECTS)

compile-cost: $(REAL_PLUGINS)
	@scripts/compile-cost $(REAL_OPTIONS) $(COSTFLAGS) $(PROJECTS)

# plugin-arm is built without optimization, and its cost is not what a user would see.
real-arm-plugin: $(PURE_OBJECTS)
	@$(MAKE) --no-print-directory TARGET_CC=$(compiler_arm) BUILD=$(BUILD)/arm PURE_BUILD=$(PURE_BUILD)
