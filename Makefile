BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -I. $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LIBS = -lpcre2-8 -lmd -lm

FOLDERS = base frontend mir rules passes evidence backend-c cli
SOURCES := $(sort $(shell find $(wildcard $(FOLDERS)) -name '*.c'))
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)

$(BUILD)/nova: $(BUILD)/cli/main.o $(BUILD)/libnova.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libnova.a: $(filter-out $(BUILD)/cli/main.o,$(OBJECTS))
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# What these objects embed.
$(BUILD)/rules/built_in.o: $(wildcard rules/*.tsv)
$(BUILD)/backend-c/runtime_files.o: $(wildcard runtime/*.[ch])

-include $(OBJECTS:.o=.d)
