# `make install` and `make uninstall`, which take PREFIX and DESTDIR, and `make deb`.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
LIBEXECDIR ?= $(PREFIX)/libexec
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
ZSHDIR ?= $(DATADIR)/zsh/site-functions

PACKAGING := scripts/packaging
VERSION = $(shell sed -n 's/^.define COREFS_VERSION "\(.*\)"/\1/p' include/corefs/corefs.h)
SONAME := libcorefs.so.0

$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS) $(PACKAGING)/exports.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,--no-undefined \
	    -Wl,--version-script,$(PACKAGING)/exports.map $(LIBRARY_OBJECTS) $(LIBRARY_LIBS) -o $@

# One list for both directions: $(1) is `put` or `remove`, and each line gives it a way of making
# the file, what to make it from, and where it goes.
define for_each_file
$(call $(1),program,$(BUILD)/corefs,$(BINDIR)/corefs)
$(call $(1),program,$(BUILD)/corefs-tool,$(BINDIR)/corefs-tool)
$(call $(1),data,$(BUILD)/$(SONAME),$(LIBDIR)/$(SONAME))
$(call $(1),symlink,$(SONAME),$(LIBDIR)/libcorefs.so)
$(call $(1),template,$(PACKAGING)/corefs.pc.in,$(LIBDIR)/pkgconfig/corefs.pc)
$(foreach header,$(wildcard include/corefs/*.h),
$(call $(1),data,$(header),$(INCLUDEDIR)/corefs/$(notdir $(header))))
$(foreach page,$(wildcard man/*.[1-8]),
$(call $(1),data,$(page),$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(notdir $(page))))
$(call $(1),data,$(PACKAGING)/completion.bash,$(DATADIR)/bash-completion/completions/corefs)
$(call $(1),symlink,corefs,$(DATADIR)/bash-completion/completions/corefs-tool)
$(call $(1),data,$(PACKAGING)/completion.zsh,$(ZSHDIR)/_corefs)
$(call $(1),script,$(PACKAGING)/corefs-open.in,$(LIBEXECDIR)/corefs-open)
$(call $(1),entry,$(PACKAGING)/corefs.desktop.in,$(DATADIR)/applications/corefs.desktop)
$(call $(1),data,$(PACKAGING)/mime.xml,$(DATADIR)/mime/packages/corefs.xml)
$(foreach document,$(wildcard README.md) $(PACKAGING)/example.c,
$(call $(1),data,$(document),$(DATADIR)/doc/corefs/$(notdir $(document))))
endef

SUBSTITUTED := VERSION BINDIR LIBDIR LIBEXECDIR INCLUDEDIR
substitute = sed $(foreach name,$(SUBSTITUTED),-e 's|@$(name)@|$($(name))|g') $(1)

put_program = install -D -m 755 $(1) "$(2)"
put_data = install -D -m 644 $(1) "$(2)"
put_symlink = ln -sf $(1) "$(2)"
put_script = $(substitute) | $(call put_program,/dev/stdin,$(2))
put_template = $(substitute) | $(call put_data,/dev/stdin,$(2))
# xdg-open cannot run a quoted program, so the quotes stay only where the path needs them.
put_entry = $(substitute) | sed -E 's|^Exec="([[:alnum:]/._+-]*)"|Exec=\1|' | \
    $(call put_data,/dev/stdin,$(2))
put = $(call put_$(1),$(2),$(DESTDIR)$(3))
remove = rm -f "$(DESTDIR)$(3)"

# Only where the system's loader looks, and only if we may.
refresh_loader = $(if $(DESTDIR)$(filter-out /usr/%,$(LIBDIR)),,ldconfig 2>/dev/null || true)
# A package leaves this to the triggers of shared-mime-info and desktop-file-utils.
refresh_desktop = $(if $(DESTDIR),,$(PACKAGING)/refresh-desktop "$(DATADIR)")

.PHONY: installable install uninstall deb
# What a bare `make` builds, so that `sudo make install` has nothing left to build as root.
.DEFAULT_GOAL := $(if $(VARIANT),all,installable)
installable: all $(BUILD)/$(SONAME)

install: installable
	$(call for_each_file,put)
	$(refresh_loader)
	$(refresh_desktop)

uninstall:
	$(call for_each_file,remove)
	rmdir "$(DESTDIR)$(INCLUDEDIR)/corefs" "$(DESTDIR)$(DATADIR)/doc/corefs" 2>/dev/null || true
	$(refresh_loader)
	$(refresh_desktop)

DEB_FOLDER ?= $(BUILD)
deb: installable
	+$(PACKAGING)/make-deb $(VERSION) "$(DEB_FOLDER)"
