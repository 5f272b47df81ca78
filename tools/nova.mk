# Gates over a project's own Nova sources. In a Makefile:
#
#     NOVA_SOURCES = src/main.nova src/codec.nova
#     include nova.mk
#
# analysis-check       replays the evidence, and holds it to the policy and the baseline
# PASS-analysis-check  the same for one pass, such as bounds-analysis-check
# analysis-baseline    accepts today's decisions as the baseline; commit the file
# analysis-summary, analysis-diff, analysis-report

NOVA ?= nova
NOVA_BUILD ?= build
NOVA_EVIDENCE ?= $(NOVA_BUILD)/evidence.tsv

# Set one of these to nothing to go without it.
NOVA_POLICY ?= policy.tsv
NOVA_BASELINE ?= baseline.tsv

# NOVA_FLAGS are for both `nova build` and `nova verify`, such as --profile. NOVA_BUILD_FLAGS are for the
# first alone, such as --no-oce, and NOVA_GATE_FLAGS for `nova audit gate`, such as --strict.

nova_default_goal := $(.DEFAULT_GOAL)
nova_gates := $(addsuffix -analysis-check,bounds overflow escape alias strictness growth construction shape)
nova_gate = $(NOVA) audit gate $(NOVA_EVIDENCE) $(addprefix --policy=,$(NOVA_POLICY)) \
    $(addprefix --baseline=,$(NOVA_BASELINE)) $(NOVA_GATE_FLAGS)
nova_need_baseline = $(if $(NOVA_BASELINE),$(if $(wildcard $(NOVA_BASELINE)),,\
    $(error $(NOVA_BASELINE) is missing: 'make analysis-baseline' writes it)))

.PHONY: $(nova_gates) $(addprefix analysis-,check evidence baseline summary diff report)

# Always made afresh: a file's time does not show that the compiler or a flag has changed.
analysis-evidence:
	$(if $(NOVA_SOURCES),,$(error set NOVA_SOURCES to the program's .nova files))
	@mkdir -p $(dir $(NOVA_EVIDENCE))
	$(NOVA) build $(NOVA_SOURCES) $(NOVA_FLAGS) $(NOVA_BUILD_FLAGS) --emit mir -o /dev/null --evidence $(NOVA_EVIDENCE)
	$(NOVA) verify $(NOVA_SOURCES) $(NOVA_FLAGS) --evidence $(NOVA_EVIDENCE)

analysis-check: analysis-evidence
	$(nova_need_baseline)$(nova_gate)

$(nova_gates): %-analysis-check: analysis-evidence
	$(nova_need_baseline)$(nova_gate) --pass $*

analysis-baseline: analysis-evidence
	cp $(NOVA_EVIDENCE) $(NOVA_BASELINE)

analysis-summary: analysis-evidence
	$(NOVA) audit summary $(NOVA_EVIDENCE)

analysis-diff: analysis-evidence
	$(nova_need_baseline)$(NOVA) audit diff $(NOVA_BASELINE) $(NOVA_EVIDENCE)

analysis-report: analysis-evidence
	@mkdir -p $(NOVA_BUILD)
	$(NOVA) audit report $(NOVA_EVIDENCE) --format html -o $(NOVA_BUILD)/report.html

# Including this file leaves the project's default goal as it is.
.DEFAULT_GOAL := $(nova_default_goal)
