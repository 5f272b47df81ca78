# `make bench` compares each workload with its C twin. `make bench WORKLOADS='arena parsing' RUNS=9` chooses
# which and how often, and NOVA_FLAGS go to `nova build`.
WORKLOADS ?= $(sort $(notdir $(patsubst %/main.nova,%,$(wildcard perf/workloads/*/main.nova))))
RUNS ?= 5
NOVA_FLAGS ?=

$(BUILD)/bench: $(BUILD)/perf/bench.o $(BUILD)/perf/measure.o $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

-include $(wildcard $(BUILD)/perf/*.d)

.PHONY: bench
bench: $(BUILD)/bench $(BUILD)/nova
	@mkdir -p $(BUILD)/workloads
	@$(BUILD)/bench --nova $(BUILD)/nova --out $(BUILD)/workloads --runs $(RUNS) \
		$(addprefix --flag=,$(NOVA_FLAGS)) $(addprefix perf/workloads/,$(WORKLOADS))
