# Builds ../src with an installed cleave, and shows what it changed.
#
#   make
#   make LTO=1

CFLAGS ?= -O2
VPATH := ../src

# The file that -fplugin=cleave stands for. Objects depend on it, so an upgrade rebuilds them.
PLUGIN := $(shell $(CC) $(CFLAGS) -print-file-name=plugin)/cleave.so

# Under LTO the passes run when linking, so these go on both command lines.
override CFLAGS += -fplugin=cleave -fopt-info-optimized $(if $(LTO),-flto)
OBJECTS := main.o filter.o

filter: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

$(OBJECTS): filter.h $(PLUGIN)

$(PLUGIN):
	@test -e $@ || { echo 'cleave is not installed for $(CC)' >&2; exit 1; }

.PHONY: clean
clean:
	rm -f filter $(OBJECTS)
