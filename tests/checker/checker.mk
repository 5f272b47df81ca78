# `make checker-check`: each refusal of the checker is needed by a test, and its branches are covered.
# One build of evidence/check serves both. See docs/testing.md.
CHECKER = $(BUILD)/checker
CHECKER_OBJECTS = $(patsubst %.c,$(CHECKER)/%.o,$(filter evidence/check/%,$(SOURCES)))
CHECKER_PARTS = $(CHECKER_OBJECTS) $(BUILD)/tests/checker/switch.o $(BUILD)/libnova.a
CHECKER_SUITES = @(*gate|rules)
LEAST_BRANCHES = 95

$(CHECKER)/%.o: %.c
	@mkdir -p $(@D)
	@rm -f $(@:.o=.gcda)
	gcc $(LANGUAGE) -g --coverage $(if $(filter %/refusal.c,$<),,-include tests/checker/switched.h) \
	    -MMD -MP -c -o $@ $<

$(CHECKER)/nova-tests: $(TEST_OBJECTS) $(CHECKER_PARTS)
	gcc --coverage -o $@ $^ -lcriterion -llz4 $(LIBS)

$(CHECKER)/analysis-gate: $(GATE_SOURCES:%.c=$(BUILD)/%.o) $(CHECKER_PARTS)
	gcc --coverage -o $@ $^ $(LIBS)

$(CHECKER)/lies: $(LIES_OBJECTS) $(CHECKER_PARTS)
	gcc --coverage $(LIES_LDFLAGS) -o $@ $^ $(LIBS)

.PHONY: checker-check checker-refusals checker-coverage checker-forgeries

checker-check: checker-refusals checker-coverage

checker-forgeries: export NOVA_REFUSALS_DRAWN = $(abspath $(CHECKER)/drawn)
checker-forgeries: $(CHECKER)/nova-tests $(CHECKER)/analysis-gate $(BUILD)/nova
	@rm -f $(CHECKER)/drawn $(CHECKER_OBJECTS:.o=.gcda)
	@NOVA='$(abspath $(BUILD)/nova)' $(CHECKER)/nova-tests --jobs $(JOBS) --filter '$(CHECKER_SUITES)/*'
	@for gate in $(PASS_GATES) region-arena; do \
	    NOVA_REFUSALS_DRAWN_BY="analysis-gate $$gate" $(CHECKER)/analysis-gate $$gate >/dev/null || exit; done

checker-refusals: checker-forgeries
	@sh tests/checker/refusals.sh $(CHECKER)

checker-coverage: checker-forgeries $(CHECKER)/lies
	@$(CHECKER)/lies $(LIES_SHARE)
	@sh tests/checker/coverage.sh $(LEAST_BRANCHES) $(CHECKER_OBJECTS)

-include $(CHECKER_OBJECTS:.o=.d) $(BUILD)/tests/checker/switch.d
