# Installing and packaging, which docs/installing.md describes. The Makefile includes this.

prefix ?= /usr/local
exec_prefix ?= $(prefix)
bindir ?= $(exec_prefix)/bin
libdir ?= $(exec_prefix)/lib
includedir ?= $(prefix)/include
datarootdir ?= $(prefix)/share
datadir ?= $(datarootdir)
docdir ?= $(datarootdir)/doc/cleave
mandir ?= $(datarootdir)/man
man1dir ?= $(mandir)/man1
man7dir ?= $(mandir)/man7
# The compiler's own directories get links to the plugin and the header. Empty means no links.
gccdir ?= $(if $(findstring /,$(PLUGIN_DIR)),$(shell dirname $(call quote,$(PLUGIN_DIR))))

INSTALL ?= install
INSTALL_PROGRAM ?= $(INSTALL)
INSTALL_SCRIPT ?= $(INSTALL)
INSTALL_DATA ?= $(INSTALL) -m 644

TARBALL ?= cleave-$(VERSION).tar.gz

INSTALLER = $(foreach name,DESTDIR bindir libdir includedir datadir docdir man1dir man7dir gccdir \
  INSTALL_PROGRAM INSTALL_SCRIPT INSTALL_DATA PLUGIN TARGET_CC VERSION,$(name)=$(call quote,$($(name)))) \
  scripts/install

.PHONY: install install-common install-plugin install-strip uninstall dist distclean

## install: install the plugin, its header, tools and manual under prefix
## install-strip: install, with the plugin stripped
install install-strip: $(PLUGIN)
	@$(INSTALLER) common plugin

install-strip: override INSTALL_PROGRAM += -s

# The two halves, for a packager: what belongs to one compiler, and what all compilers share.
## install-plugin: install only what belongs to one compiler
install-plugin: $(PLUGIN)
	@$(INSTALLER) plugin

## install-common: install only what all compilers share
install-common:
	@$(INSTALLER) common

## uninstall: undo make install
uninstall:
	@$(INSTALLER) uninstall

## dist: make the source tarball
dist:
	@scripts/dist cleave-$(VERSION) $(call quote,$(TARBALL))

## distclean: remove BUILD and the tarball
distclean: clean
	rm -f $(call quote,$(TARBALL))

# What mk/settings.mk reads back.
$(PLUGIN): | $(SETTINGS)/CXX
$(SETTINGS)/CXX: $(BUILD)/configuration
	@mkdir -p $(@D)
	@$(foreach name,$(REMEMBERED),printf '%s\n' $(call quote,$($(name))) >$(@D)/$(name);)

# Checks that are too slow, or need too much, for `make check`.
.PHONY: distcheck check-cross-examples check-icecream check-packages
SLOW_TEST = BUILD=$(BUILD) TARGET_CC=$(call quote,$(TARGET_CC)) PYTHONPATH=scripts \
  python3 -B testsuite/install/slow_$(1).py -v

## distcheck: build and test the tarball and a clone
distcheck:
	@$(call SLOW_TEST,sources)

## check-packages: build and test Debian's packages
check-packages:
	@$(call SLOW_TEST,packages)

## check-cross-examples: build the examples for a Cortex-M4
check-cross-examples: $(PLUGIN)
	@$(MAKE) --no-print-directory TARGET_CC=arm-none-eabi-gcc BUILD=$(BUILD)/arm PURE_BUILD=$(PURE_BUILD)
	@$(call SLOW_TEST,cross)

## check-icecream: compile through icecream
check-icecream: $(PLUGIN)
	@$(call SLOW_TEST,icecream)
