# Our parsers under libFuzzer, and the tests with a sanitised compiler. See docs/testing.md.
PARSERS = syntax source gate audit rules policy
PARSER_SECONDS ?= 180
PARSED = $(BUILD)/parsers
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
WATCHED = base/% frontend/% mir/% rules/% evidence/% cli/json_diagnostics.c
WATCHED_OBJECTS = $(patsubst %.c,$(PARSED)/%.o,$(filter $(WATCHED),$(SOURCES)) tests/parsers/target.c)
PARSER_FIXTURES = $(wildcard evidence/fixtures/*.nova tests/lies/programs/*.nova)

SEEDS_syntax = $(shell find tests/cases examples evidence/fixtures -name '*.nova' -size -4096c | sort)
SEEDS_source = $(SEEDS_syntax)
SEEDS_gate = $(PARSER_FIXTURES:%.nova=$(PARSED)/seeds/%.tsv)
SEEDS_audit = $(wildcard compat/samples/*/evidence.tsv) $(filter $(PARSED)/seeds/evidence/%,$(SEEDS_gate))
SEEDS_rules = $(wildcard rules/*.tsv)
SEEDS_policy = $(wildcard compat/samples/*/policy.tsv examples/*/policy.tsv)

# How many inputs the short run tries, the seeds among them.
RUNS_syntax = 5000
RUNS_source = 800
RUNS_gate = 1000
RUNS_audit = 100
RUNS_rules = 200
RUNS_policy = 2000

# The ordinary object has the list of what each depends on. Tracing comparisons would double the time of a run.
$(PARSED)/%.o: %.c $(BUILD)/%.o
	@mkdir -p $(@D)
	clang $(LANGUAGE) -O1 -gline-tables-only $(SANITIZERS) -fsanitize=fuzzer-no-link \
	    -fno-sanitize-coverage=trace-cmp -c -o $@ $<

$(PARSERS:%=$(PARSED)/fuzz-%): $(PARSED)/fuzz-%: $(PARSED)/tests/parsers/%.o $(WATCHED_OBJECTS) $(BUILD)/libnova.a
	clang -fuse-ld=lld $(SANITIZERS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(PARSED)/seeds/%.tsv: %.nova $(BUILD)/nova
	@mkdir -p $(@D)
	@$(BUILD)/nova build $< --emit mir -o $(@:.tsv=.mir) --evidence $@

# The target's name, and libFuzzer's options. Only a failure shows more of the log than its last line.
define fuzz_parser
@printf '%s' '$(strip $(SEEDS_$1))' | tr ' ' , >$(PARSED)/$1.seeds
@$(PARSED)/fuzz-$1 -seed_inputs=@$(PARSED)/$1.seeds -timeout=25 -artifact_prefix=$(PARSED)/$1- $2 \
    2>$(PARSED)/$1.log || { tail -n 80 $(PARSED)/$1.log; exit 1; }
@echo "$1: $$(tail -n 1 $(PARSED)/$1.log)"
endef

.PHONY: parsers parsers-check sanitized-check $(PARSERS:%=parser-%) $(PARSERS:%=parser-check-%)
.SECONDARY: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/parsers/*.c))

parsers: $(PARSERS:%=parser-%)
parsers-check: $(PARSERS:%=parser-check-%)

$(PARSERS:%=parser-%): parser-%: $(PARSED)/fuzz-% $(SEEDS_gate)
	@mkdir -p $(PARSED)/corpus/$*
	$(call fuzz_parser,$*,-max_total_time=$(PARSER_SECONDS) $(PARSED)/corpus/$*)

$(PARSERS:%=parser-check-%): parser-check-%: $(PARSED)/fuzz-% $(SEEDS_gate)
	$(call fuzz_parser,$*,-seed=1 -runs=$(RUNS_$*))

sanitized-check:
	@ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1 \
	    $(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 $(SANITIZERS)'

-include $(wildcard $(BUILD)/tests/parsers/*.d)
