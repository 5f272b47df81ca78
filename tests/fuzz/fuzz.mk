# Random programs and mutants. See docs/testing.md.
FUZZ_SEEDS ?= 1000000000
FUZZ_SECONDS ?= 600
FUZZ_COMPILE_EVERY ?= 10
GENERATOR = $(BUILD)/tests/fuzz/generator.o

# A mutant must be safe code, and must leave files, sockets and processes alone.
MUTATED_CASES = $(sort $(shell grep -rLE '// (error|options):|unsafe|extern|intoRaw|File|Tcp|Process\.run|Console\.read|Thread' \
                                    --include '*.nova' --exclude-dir '*.d' tests/cases))

# One object with one name, so that the generator's short names cannot meet the compiler's.
$(GENERATOR): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/generator/*.c))
	$(LD) -r -o $@ $^
	objcopy --keep-global-symbol=generate_program $@

$(BUILD)/fuzz: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c) tests/lies/child.c) $(GENERATOR) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: fuzz fuzz-borrows fuzz-check

fuzz: $(BUILD)/fuzz
	@mkdir -p $(BUILD)/fuzzed/programs
	@$(BUILD)/fuzz compare $(BUILD)/fuzzed/programs $(FUZZ_SEEDS) $(FUZZ_SECONDS) $(FUZZ_COMPILE_EVERY)

fuzz-borrows: $(BUILD)/fuzz
	@mkdir -p $(BUILD)/fuzzed/mutants
	@$(BUILD)/fuzz mutate $(BUILD)/fuzzed/mutants $(FUZZ_SEEDS) $(FUZZ_SECONDS) $(MUTATED_CASES)

-include $(wildcard $(BUILD)/tests/fuzz/*.d $(BUILD)/tests/fuzz/generator/*.d)
