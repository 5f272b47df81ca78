NOVA_SOURCES = checksum.nova
NOVA_GATE_FLAGS = --strict

# Make finds this in /usr/local/include. For another prefix, run `make -I PREFIX/include`.
include nova.mk

build/checksum: $(NOVA_SOURCES)
	@mkdir -p $(@D)
	$(NOVA) build $^ -o $@
