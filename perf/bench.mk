# `make bench` compares each workload, ordinary program and feature with its twin. WORKLOADS, ORDINARY and FEATURES
# choose which, RUNS says how often, and NOVA_FLAGS go to `nova build`. Choosing from one list alone skips the others.
# ATTRIBUTION=1 prints and draws what each pass and the allocator gain instead.
programs_in = $(sort $(notdir $(patsubst %/main.nova,%,$(wildcard perf/$(1)/*/main.nova))))
ifeq ($(WORKLOADS)$(ORDINARY)$(FEATURES),)
WORKLOADS = $(call programs_in,workloads)
ORDINARY = $(call programs_in,ordinary)
FEATURES = $(call programs_in,features)
ALSO_BENCH = bench-audit
endif
RUNS ?= 5

# Arguments: the folder for what is built, options, programs. rustc warns if MAKEFLAGS names a jobserver that is closed.
run_bench = $(if $(strip $(3)),@mkdir -p $(BUILD)/$(1) && echo && env -u MAKEFLAGS -u MFLAGS $(BUILD)/bench \
    --nova $(BUILD)/nova --out $(BUILD)/$(1) --runs $(RUNS) $(addprefix --flag=,$(NOVA_FLAGS)) $(2) $(3))
workload_folders = $(addprefix perf/workloads/,$(WORKLOADS))
ordinary_folders = $(addprefix perf/ordinary/,$(ORDINARY))

$(BUILD)/bench: $(patsubst %,$(BUILD)/perf/%.o,bench attribution chart comparison measure workload) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: bench bench-deps
bench: $(BUILD)/bench $(BUILD)/nova
ifeq ($(ATTRIBUTION),1)
	$(if $(WORKLOADS)$(ORDINARY),,$(error ATTRIBUTION=1 measures WORKLOADS and ORDINARY, not FEATURES))
	$(call run_bench,attribution,--attribution $(BUILD)/attribution.svg,$(workload_folders) $(ordinary_folders))
else
	$(call run_bench,workloads,--rivals,$(workload_folders))
	$(call run_bench,ordinary,--rivals,$(ordinary_folders))
	$(call run_bench,features,,$(addprefix perf/features/,$(FEATURES)))
	$(if $(ALSO_BENCH),@$(MAKE) --no-print-directory $(ALSO_BENCH))
endif

# Any rustc on the PATH will do, so Debian's is installed only where there is none.
bench-deps:
	@sh tools/install-packages.sh libmimalloc-dev $(if $(shell command -v rustc),,rustc)

include perf/audit.mk perf/scale.mk
-include $(wildcard $(BUILD)/perf/*.d)
