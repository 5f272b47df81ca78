BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(JOBS)
endif

LANGUAGE = -std=gnu11 -D_GNU_SOURCE -I.
WARNINGS = -Wall -Wextra -Wconversion
LIBS = -lsqlite3 -ljansson -lpcre2-8 -lmd -lunistring -lm -pthread
PACKAGES = gcc libc6-dev libpcre2-dev libmd-dev libxxhash-dev libunistring-dev libjansson-dev \
           libsqlite3-dev libz3-dev z3 liblz4-dev libcriterion-dev \
           clang lld libclang-rt-dev clang-format clang-tidy gdb groff-base ccache distcc ninja-build

FOLDERS = base frontend mir interp rules passes evidence backend-c cli
SOURCES := $(sort $(shell find $(wildcard $(FOLDERS)) -name '*.c'))
TEST_SOURCES := $(wildcard tests/*.c)
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)
TEST_OBJECTS = $(TEST_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: deps demo test lint clean
.DELETE_ON_ERROR:

$(BUILD)/nova: $(BUILD)/cli/main.o $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libnova.a: $(filter-out $(BUILD)/cli/main.o,$(OBJECTS))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/nova-tests: $(TEST_OBJECTS) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcriterion -llz4 $(LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# What these objects embed.
$(BUILD)/rules/built_in.o: $(wildcard rules/*.tsv)
$(BUILD)/backend-c/runtime_files.o: $(wildcard runtime/*.[ch])
$(BUILD)/frontend/types/loading.o: $(wildcard runtime/library/*)
$(BUILD)/evidence/audit/html.o: $(wildcard evidence/audit/page/*)
$(BUILD)/cli/explanations.o: docs/diagnostics.md

deps:
	@sh tools/install-packages.sh $(PACKAGES)

demo: $(BUILD)/nova
	@sh examples/demo.sh $(abspath $(BUILD)/nova)

# ONLY=WORD runs the cases whose path holds the word, and SUITE=NAME one suite. See docs/testing.md.
test: $(BUILD)/nova $(BUILD)/nova-tests
	NOVA='$(abspath $(BUILD)/nova)' NOVA_ONLY='$(ONLY)' $(BUILD)/nova-tests --jobs $(JOBS) \
	    --filter '$(or $(SUITE),$(if $(ONLY),cases,*))/*'

clean:
	rm -rf $(BUILD)

# The workloads' C twins are inputs of the benchmark, and keep their own style.
LINTED := $(sort $(shell find $(wildcard $(FOLDERS) runtime perf tests) -name '*.[ch]' -not -path 'perf/*/*'))

lint:
	clang-format --dry-run --Werror $(LINTED) $(wildcard examples/*/*.c)
	sh tools/check-includes.sh
	@$(MAKE) --no-print-directory --keep-going --output-sync \
	    $(patsubst %.c,$(BUILD)/lint/%.passed,$(filter %.c,$(LINTED)))

# gcc finds some faults only while it optimises.
$(BUILD)/lint/%.passed: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo 'lint $<'
	@gcc $(LANGUAGE) $(WARNINGS) -Werror -O2 -S -o /dev/null -MMD -MP -MT $@ -MF $(@:.passed=.d) $<
	@clang $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics
	@touch $@

include packaging/packaging.mk
-include perf/bench.mk perf/soak.mk perf/rebuild.mk
-include tests/reports/reports.mk tests/gates/gates.mk tests/fuzz/fuzz.mk tests/targets.mk
-include tests/lies/lies.mk tests/checker/checker.mk tests/parsers/parsers.mk
-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d) $(patsubst %.c,$(BUILD)/lint/%.d,$(filter %.c,$(LINTED)))
