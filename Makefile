# `make` leaves the programs and the library in build/. `make VARIANT=address`, `thread` or `fuzz`
# builds the programs with sanitizers, in a folder of that name below it. `make install`,
# `uninstall` and `deb` are in scripts/packaging/install.mk.

SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_thread := -fsanitize=thread
SANITIZE_fuzz := $(SANITIZE_address) -fsanitize=fuzzer-no-link

BUILD ?= build$(VARIANT:%=/%)
ifdef VARIANT
CFLAGS := -O1 -g1 -fno-omit-frame-pointer $(SANITIZE_$(VARIANT))
endif
ifeq ($(VARIANT),fuzz)
CC := clang
endif
CFLAGS ?= -O2 -g -flto=auto
PKG_CONFIG ?= pkg-config

LIBRARY_PACKAGES := liblz4 libcjson zlib libzstd libmd opus
TOOL_PACKAGES := libpcre2-8
# Loaded when first needed, so only their headers are used here.
LOADED_PACKAGES := libarchive libcurl vorbisenc
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
            -Wmissing-prototypes -Wno-missing-field-initializers

# As system headers, so that their warnings are not ours.
PACKAGE_INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I fuse3 $(LIBRARY_PACKAGES) $(TOOL_PACKAGES) $(LOADED_PACKAGES) 2>/dev/null))
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc $(PACKAGE_INCLUDES)
# So that the same objects serve the programs and the shared library.
CODE_FLAGS := -fPIC -fno-semantic-interposition
LIBRARY_LIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARY_PACKAGES) 2>/dev/null) -lm -pthread
FUSE_LIBS := $(shell $(PKG_CONFIG) --libs fuse3 2>/dev/null)
TOOL_LIBS := $(shell $(PKG_CONFIG) --libs $(TOOL_PACKAGES) 2>/dev/null)

sources_in = $(sort $(shell find $(1) -name '*.c'))
objects_of = $(1:%.c=$(BUILD)/objects/%.o)
link = $(CC) $(WERROR) $(CFLAGS) $(LDFLAGS) $^ $(1) $(LIBRARY_LIBS) -o $@

MOUNT_SOURCES := $(call sources_in,src/mount)
TOOL_SOURCES := $(call sources_in,src/tool)
LIBRARY_SOURCES := $(filter-out $(MOUNT_SOURCES) $(TOOL_SOURCES),$(call sources_in,src))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))

.PHONY: all clean
all: $(BUILD)/corefs $(BUILD)/corefs-tool

$(BUILD)/corefs: $(call objects_of,$(MOUNT_SOURCES)) $(LIBRARY_OBJECTS)
	$(call link,$(FUSE_LIBS))

$(BUILD)/corefs-tool: $(call objects_of,$(TOOL_SOURCES)) $(LIBRARY_OBJECTS)
	$(call link,$(TOOL_LIBS))

.PHONY: check-libraries
check-libraries:
	@missing=; for package in fuse3 $(LIBRARY_PACKAGES) $(TOOL_PACKAGES) $(LOADED_PACKAGES); do \
	    $(PKG_CONFIG) --exists $$package || missing="$$missing $$package"; done; \
	test -z "$$missing" || { echo "$(PKG_CONFIG) does not find:$$missing." \
	    "Install their development packages; README.md lists Debian's." >&2; exit 1; }

$(BUILD)/objects/%.o: %.c Makefile | check-libraries
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(CODE_FLAGS) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

clean:
	rm -rf $(BUILD)

include scripts/packaging/install.mk
include tests/tests.mk

-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
