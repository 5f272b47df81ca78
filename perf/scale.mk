# `make bench-scale` times the compiler on each shape of program at 10,000 and 100,000 lines. SHAPES chooses among
# them, and WITH_CC=1 also compiles the larger program's C, which takes minutes for each.
SHAPES ?= $(sort $(basename $(notdir $(wildcard perf/shapes/*.nova))))

$(BUILD)/bench-scale: $(patsubst %,$(BUILD)/perf/%.o,scale shape measure) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: bench-scale
bench-scale: $(BUILD)/bench-scale $(BUILD)/nova
	@mkdir -p $(BUILD)/scale && $(BUILD)/bench-scale $(if $(filter 1,$(WITH_CC)),--with-cc) $(BUILD)/nova \
	    $(BUILD)/scale $(SHAPES:%=perf/shapes/%.nova)
