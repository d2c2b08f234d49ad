# `make install` takes the flags that $(BUILD) was last built with, so that it installs that build
# and does not start another. A value on the command line or in the environment still wins.
# The Makefile includes this before it uses any of them; mk/install.mk records them.

quote = '$(subst ','\'',$(1))'

SETTINGS := $(BUILD)/settings
REMEMBERED := CPPFLAGS CXXFLAGS GCC_CXXFLAGS LDFLAGS PURE_BUILD TARGET_CC CXX
# A build folder of its own also stands for its compiler. The default one is shared by all.
RECALLED := $(filter-out $(if $(filter file,$(origin BUILD)),TARGET_CC),$(REMEMBERED))

ifneq ($(and $(filter install% uninstall,$(MAKECMDGOALS)),$(wildcard $(SETTINGS)/CXX)),)
$(foreach name,$(RECALLED),$(if $(filter default file undefined,$(origin $(name))), \
  $(eval $(name) := $$(shell cat $(SETTINGS)/$(name)))))
endif
