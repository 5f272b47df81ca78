# The cases again, built in other ways. ONLY=WORD chooses among them, as for `make test`.
.PHONY: parts-check cross-check cross-deps

parts-check:
	@NOVA_CONFIGURATION=parts $(MAKE) --no-print-directory test SUITE=cases

cross-check:
	@NOVA_CONFIGURATION=aarch64 $(MAKE) --no-print-directory test SUITE=cases

cross-deps:
	@sh tools/install-packages.sh gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
