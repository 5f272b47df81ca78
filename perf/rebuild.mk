# `make bench-rebuild` counts the C files that ccache compiles again after small edits of a large program.
REBUILD_LINES ?= 10000

$(BUILD)/bench-rebuild: $(patsubst %,$(BUILD)/perf/%.o,rebuild shape measure) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: bench-rebuild
bench-rebuild: $(BUILD)/bench-rebuild $(BUILD)/nova
	@rm -rf $(BUILD)/rebuild && mkdir $(BUILD)/rebuild && cd $(BUILD)/rebuild && \
	    $(abspath $^ perf/shapes/functions.nova) $(REBUILD_LINES)
