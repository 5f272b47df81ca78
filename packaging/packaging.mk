# Installation, the source archive and the Debian package. See docs/installing.md.
VERSION := $(shell sed -n 's/.*define NOVA_VERSION "\(.*\)"/\1/p' evidence/record/header.h)
ARCHIVE = $(BUILD)/nova-$(VERSION).tar.gz
DEB = $(BUILD)/nova-compiler_$(VERSION)_$(shell dpkg --print-architecture).deb

DOC_FOLDER = share/doc/nova-compiler
ZSH_FOLDER = share/zsh/site-functions
root = $(DESTDIR)$(PREFIX)

# Each is SOURCE:DESTINATION.
INSTALLED_DATA = tools/nova.mk:include/nova.mk \
    packaging/completion.bash:share/bash-completion/completions/nova \
    packaging/completion.zsh:$(ZSH_FOLDER)/_nova \
    packaging/completion.fish:share/fish/vendor_completions.d/nova.fish \
    $(foreach file,README.md CHANGELOG.md compat/README.md $(shell find docs examples -type f -not -path '*/build/*' -not -name '*.evidence.tsv'),$(file):$(DOC_FOLDER)/$(file))

.PHONY: install uninstall dist deb deb-deps install-check

install: $(BUILD)/nova
	install -D -m 755 $(BUILD)/nova '$(root)/bin/nova'
	@for pair in $(INSTALLED_DATA); do install -D -m 644 "$${pair%:*}" '$(root)'/"$${pair#*:}" || exit; done
	install -D -m 644 /dev/null '$(root)/share/man/man1/nova.1'
	sh packaging/man-page.sh $(abspath $(BUILD)/nova) '$(PREFIX)/$(DOC_FOLDER)' >'$(root)/share/man/man1/nova.1'

uninstall:
	rm -rf '$(root)/bin/nova' '$(root)/share/man/man1/nova.1' '$(root)/$(DOC_FOLDER)'
	@for pair in $(INSTALLED_DATA); do rm -f '$(root)'/"$${pair#*:}" || exit; done

dist:
	@test -e .git || { echo "make dist packs the last commit, so it needs a clone" >&2; exit 1; }
	@mkdir -p $(BUILD)
	git -c tar.umask=022 archive --prefix=nova-$(VERSION)/ -o $(ARCHIVE) HEAD

deb: $(BUILD)/nova
	rm -rf $(BUILD)/deb
	install -d $(BUILD)/deb
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb PREFIX=/usr ZSH_FOLDER=share/zsh/vendor-completions
	sh packaging/deb.sh $(BUILD)/deb $(VERSION) $(DEB)

deb-deps:
	@sh tools/install-packages.sh dpkg-dev git man-db

install-check: dist
	+sh tests/install-check.sh $(abspath $(ARCHIVE))
