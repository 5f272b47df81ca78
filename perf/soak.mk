# `make bench-soak` runs programs that allocate and free in phases or across threads, and compares peak memory. Each C twin takes about a minute.
.PHONY: bench-soak
bench-soak: $(BUILD)/bench $(BUILD)/nova
	@mkdir -p $(BUILD)/soak && $(BUILD)/bench --nova $(BUILD)/nova --out $(BUILD)/soak --runs 1 $(wildcard perf/soak/*)
