# The release gates. See docs/gates.md.
PASS_GATES = strictness escape alias bounds overflow growth construction shape
GATE_SOURCES = $(filter-out %/prove_facts.c,$(wildcard tests/gates/*.c))

$(BUILD)/analysis-gate: $(GATE_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/prove-facts: $(BUILD)/tests/gates/prove_facts.o $(BUILD)/tests/typings.o $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lz3 $(LIBS)

.PHONY: $(PASS_GATES:%=%-analysis-check) region-arena-promotion-check analysis-check update-decisions \
        trusted-lines rules-check

$(PASS_GATES:%=%-analysis-check): %-analysis-check: $(BUILD)/analysis-gate
	@$(BUILD)/analysis-gate $*

escape-analysis-check: region-arena-promotion-check

region-arena-promotion-check: $(BUILD)/analysis-gate
	@$(BUILD)/analysis-gate region-arena

analysis-check: $(PASS_GATES:%=%-analysis-check)
	@$(BUILD)/analysis-gate trusted

update-decisions: $(BUILD)/analysis-gate
	@$(BUILD)/analysis-gate update

trusted-lines: $(BUILD)/analysis-gate
	@$(BUILD)/analysis-gate lines

rules-check: $(BUILD)/prove-facts
	@$(BUILD)/prove-facts rules/facts.tsv
	@$(BUILD)/prove-facts --false tests/gates/false-facts.tsv

# The suite `gates` damages a copy of what the gates read.
test: $(BUILD)/analysis-gate

-include $(wildcard $(BUILD)/tests/gates/*.d)
