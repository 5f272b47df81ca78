# Random programs. See docs/testing.md.
GENERATOR = $(BUILD)/tests/fuzz/generator.o

# One object with one name, so that the generator's short names cannot meet the compiler's.
$(GENERATOR): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/generator/*.c))
	$(LD) -r -o $@ $^
	objcopy --keep-global-symbol=generate_program $@

-include $(wildcard $(BUILD)/tests/fuzz/*.d $(BUILD)/tests/fuzz/generator/*.d)
