# `make bench` compares each workload, ordinary program and feature with its twin. WORKLOADS, ORDINARY and FEATURES
# choose which, RUNS says how often, and NOVA_FLAGS go to `nova build`. Choosing from one list alone skips the others.
programs_in = $(sort $(notdir $(patsubst %/main.nova,%,$(wildcard perf/$(1)/*/main.nova))))
ifeq ($(WORKLOADS)$(ORDINARY)$(FEATURES),)
WORKLOADS = $(call programs_in,workloads)
ORDINARY = $(call programs_in,ordinary)
FEATURES = $(call programs_in,features)
ALSO_BENCH = bench-audit
endif
RUNS ?= 5

bench_table = $(if $(2),@mkdir -p $(BUILD)/$(1) && echo && $(BUILD)/bench --nova $(BUILD)/nova --out $(BUILD)/$(1) \
    --runs $(RUNS) $(addprefix --flag=,$(NOVA_FLAGS)) $(addprefix perf/$(1)/,$(2)))

$(BUILD)/bench: $(BUILD)/perf/bench.o $(BUILD)/perf/measure.o $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: bench
bench: $(BUILD)/bench $(BUILD)/nova
	$(call bench_table,workloads,$(WORKLOADS))
	$(call bench_table,ordinary,$(ORDINARY))
	$(call bench_table,features,$(FEATURES))
	$(if $(ALSO_BENCH),@$(MAKE) --no-print-directory $(ALSO_BENCH))

include perf/audit.mk
-include $(wildcard $(BUILD)/perf/*.d)
