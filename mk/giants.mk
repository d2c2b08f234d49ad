# Compile time on generated functions; "scripts/giants --help" lists what GIANTSFLAGS may hold.
.PHONY: giants
giants: $(PLUGIN)
	@scripts/giants --cc '$(TARGET_CC)' --plugin $(PLUGIN) $(GIANTSFLAGS)
