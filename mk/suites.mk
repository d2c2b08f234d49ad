# The long campaigns of docs/testing.md. "scripts/campaign NAME --help" lists what CAMPAIGNFLAGS
# may hold.
#
#   make csmith CAMPAIGNFLAGS='--seed 5000 --programs 100'

campaign = scripts/campaign $(1) --cc '$(TARGET_CC)' --plugin $(2) --build $(BUILD) --jobs $(JOBS) \
  $(CAMPAIGNFLAGS)

SANITIZED := $(BUILD)/sanitized
# The plugin has no RTTI, which the check of virtual calls needs.
SANITIZER_FLAGS := -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all

.PHONY: torture csmith check-options check-sanitizers

## torture: run GCC's own tests with the plugin
## csmith: compare Csmith's programs with and without the plugin
torture csmith: $(PLUGIN)
	@$(call campaign,$@,$(PLUGIN))

## check-options: try the plugin beside GCC's other options
check-options: $(PLUGIN)
	@$(call campaign,options,$(PLUGIN))

## check-sanitizers: run the plugin under ASan and UBSan
check-sanitizers:
	@$(MAKE) --no-print-directory BUILD=$(SANITIZED) LDFLAGS='$(SANITIZER_FLAGS)' \
	  CXXFLAGS='-O1 -g1 -D_GLIBCXX_ASSERTIONS $(SANITIZER_FLAGS)' all check-unit
	@$(call campaign,sanitizers,$(SANITIZED)/cleave.so)
