# The prover's encodings against bit-vector arithmetic; see testsuite/encodings/check.cc.

.PHONY: check-encodings

ENCODING_SOURCES := $(call find,testsuite/encodings,*.cc)
ENCODING_OBJECTS := $(call objects,$(ENCODING_SOURCES))
# The checker is a plugin with an entry point of its own.
CHECKED_OBJECTS := $(PURE_OBJECTS) \
  $(filter $(BUILD)/plugin/analysis/% $(BUILD)/plugin/gcc/%,$(GCC_OBJECTS))

$(ENCODING_OBJECTS): $(BUILD)/%.o: %.cc $(BUILD)/configuration
	@mkdir -p $(@D)
	$(CXX) $(GCC_FLAGS) -O2 $(WARNINGS) -MMD -MP -c $< -o $@

$(BUILD)/encodings/check.so: $(ENCODING_OBJECTS) $(CHECKED_OBJECTS)
	scripts/link-plugin $@ '$(TARGET_CC)' '$(CXX) $(LDFLAGS)' $^

## check-encodings: the encodings of the prover against bit-vector arithmetic
check-encodings: $(BUILD)/encodings/check.so
	@echo 'void host(void) {}' | $(TARGET_CC) -O1 -fplugin=$< -S -x c - -o /dev/null

-include $(ENCODING_OBJECTS:.o=.d)
