# Random programs and mutants. See docs/testing.md.
FUZZ_SEEDS ?= 1000000000
FUZZ_SECONDS ?= 600
FUZZ_COMPILE_EVERY ?= 8
FUZZ_FOLDER ?= $(BUILD)/fuzzed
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
	@mkdir -p $(FUZZ_FOLDER)/programs
	@$(BUILD)/fuzz compare $(FUZZ_FOLDER)/programs $(FUZZ_SEEDS) $(FUZZ_SECONDS) $(FUZZ_COMPILE_EVERY)

fuzz-borrows: $(BUILD)/fuzz
	@mkdir -p $(FUZZ_FOLDER)/mutants
	@$(BUILD)/fuzz mutate $(FUZZ_FOLDER)/mutants $(FUZZ_SEEDS) $(FUZZ_SECONDS) $(MUTATED_CASES)

fuzz-check: $(BUILD)/fuzz
	@rm -rf $(BUILD)/fuzz-check
	@$(MAKE) -s fuzz FUZZ_FOLDER=$(BUILD)/fuzz-check FUZZ_SEEDS=300 FUZZ_COMPILE_EVERY=1
	@$(MAKE) -s fuzz-borrows FUZZ_FOLDER=$(BUILD)/fuzz-check FUZZ_SEEDS=1000

-include $(wildcard $(BUILD)/tests/fuzz/*.d $(BUILD)/tests/fuzz/generator/*.d)
