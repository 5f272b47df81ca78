# `make bench-audit` times each `nova audit` command at 5,000 and 500,000 records.
$(BUILD)/bench-audit: $(BUILD)/perf/audit.o $(BUILD)/perf/measure.o $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: bench-audit
bench-audit: $(BUILD)/bench-audit $(BUILD)/nova
	@mkdir -p $(BUILD)/audit && echo && $(BUILD)/bench-audit $(BUILD)/nova $(BUILD)/audit 2> $(BUILD)/audit/log \
	    || { cat $(BUILD)/audit/log >&2; exit 1; }
