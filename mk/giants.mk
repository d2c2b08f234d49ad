# Compile time on generated functions; "scripts/giants --help" lists what GIANTSFLAGS may hold.
.PHONY: giants
## giants: check how compile time grows with the size of a function
giants: $(PLUGIN)
	@scripts/giants --cc '$(TARGET_CC)' --plugin $(PLUGIN) $(GIANTSFLAGS)
