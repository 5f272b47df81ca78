# `make lies-check` and `make lies`: false records and faulty passes. See docs/testing.md.
LIES_SEED ?= 1
LIES_ROUNDS ?= 20
LIES_GENERATED ?= 50
LIES_CASES := $(sort $(wildcard evidence/fixtures/*.nova tests/lies/programs/*.nova) \
                     $(shell grep -rL '// error:' --include '*.nova' --exclude-dir '*.d' tests/cases))
LIES_NEAR_MISSES = $(filter evidence/% tests/lies/% tests/cases/traps/% tests/cases/passes/% \
                            tests/cases/checks/% tests/cases/soundness/%,$(LIES_CASES))

FAULTY_PASSES = $(patsubst %.c,$(BUILD)/faulty/%.o,$(filter passes/%,$(SOURCES)))
LIES_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/lies/*.c)) $(FAULTY_PASSES) $(BUILD)/tests/fuzz/generator.o
LIES_WRAPPED = record_write memory_reach memory_read memory_write memory_forget memory_copy memory_string \
               object_to_end
LIES_LDFLAGS = $(LIES_WRAPPED:%=-Wl,--wrap=%)
LIES_SHARE = 1 3 2 5000 $(BUILD)/findings $(LIES_NEAR_MISSES)

$(BUILD)/faulty/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) -include tests/lies/faulty_passes.h -MMD -MP -c -o $@ $<

$(BUILD)/lies: $(LIES_OBJECTS) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) $(LIES_LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: lies lies-check

lies-check: $(BUILD)/lies
	@$(BUILD)/lies $(LIES_SHARE)

lies: $(BUILD)/lies
	@$(BUILD)/lies $(LIES_SEED) $(LIES_ROUNDS) $(LIES_GENERATED) 100000 $(BUILD)/findings $(LIES_CASES)

-include $(LIES_OBJECTS:.o=.d)
