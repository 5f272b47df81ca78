# `make reports-check`: the HTML report in Chromium, and SARIF against its schema. See docs/reports.md.

REPORTS_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/reports/*.c)) $(BUILD)/tests/support.o
REPORTS_NPM = $(BUILD)/npm/node_modules

.PHONY: reports-deps reports-check

reports-deps:
	@command -v chromium >/dev/null || sh tools/install-packages.sh chromium fonts-dejavu-core
	@command -v npm >/dev/null || sh tools/install-packages.sh npm

$(REPORTS_NPM)/.bin/ajv:
	npm install --silent --no-save --no-audit --ignore-scripts --prefix $(BUILD)/npm \
	    @microsoft/jest-sarif@1.0.0-beta.0 ajv-cli@3.3.0

$(BUILD)/reports-tests: $(REPORTS_OBJECTS) $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcriterion $(LIBS)

reports-check: $(BUILD)/nova $(BUILD)/reports-tests $(REPORTS_NPM)/.bin/ajv
	NOVA='$(abspath $(BUILD)/nova)' NODE_MODULES='$(abspath $(REPORTS_NPM))' $(BUILD)/reports-tests --jobs $(JOBS)

-include $(REPORTS_OBJECTS:.o=.d)
