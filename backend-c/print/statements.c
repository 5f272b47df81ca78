/* The statement for each instruction that is not folded, with its check. */
#include "backend-c/print/printer.h"

/* Each line of C has its own, since one line of Nova makes several. */
static void print_line_directive(Printer *printer)
{
    if (printer->unit->options.debug == DEBUG_NONE || !printer->span.file)
        return;
    text_printf(printer->out, "#line %u", span_position(printer->span).line);
    if (printer->named_file != printer->span.file) {
        printer->named_file = printer->span.file;
        text_add(printer->out, " ");
        print_string(printer->out, printer->span.file->path);
    }
    text_add(printer->out, "\n");
}

void print_line(Printer *printer, const char *format, ...)
{
    print_line_directive(printer);
    va_list arguments;
    va_start(arguments, format);
    text_printf(printer->out, "%*s%s\n", 4 * printer->depth, "",
                arena_vprintf(printer->scratch, format, arguments));
    va_end(arguments);
}

/* `failure` is a pattern. The panic function is cold, which is what marks the edge as unlikely. */
static void print_check(Printer *printer, const Inst *inst, const char *failure, PanicReason reason)
{
    print_line(printer, "if (%s) nova_panic_at(%u);", expand(printer, inst, failure),
               add_panic_site(printer->unit, reason, inst->span));
}

static const char *variable(Printer *printer, ValueId value)
{
    return declaration(printer->unit, printer->scratch, mir_inst(printer->function, value)->type,
                       printer->value_names[value.n]);
}

static void print_overflow_check(Printer *printer, ValueId value, const Inst *inst)
{
    print_line(printer, "%s;", variable(printer, value));
    print_check(printer, inst,
                arena_printf(printer->scratch, "nova_%s_$R(#*, &%s)", op_infos[inst->op].text,
                             printer->value_names[value.n]),
                PANIC_OVERFLOW);
}

static void print_divide_check(Printer *printer, const Inst *inst)
{
    print_check(printer, inst, "$b == 0", PANIC_DIVIDE);
    if (inst->op == OP_DIV && mir_is_signed(inst->type))
        print_check(printer, inst,
                    arena_printf(printer->scratch, "$a == INT%u_MIN && $b == -1", inst->type->bits),
                    PANIC_OVERFLOW);
}

/* Prints the check that the site stands for. Returns whether that is all of the instruction. */
static bool print_site(Printer *printer, ValueId value, const Inst *inst)
{
    switch (inst->site->kind) {
    case SITE_BOUNDS: print_check(printer, inst, "$a >= $b", PANIC_BOUNDS); return true;
    case SITE_RANGE: print_check(printer, inst, "$a > $b || $b > $c", PANIC_RANGE); return true;
    case SITE_LENGTH: print_check(printer, inst, "$a != $b", PANIC_LENGTH); return true;
    case SITE_UTF8: print_check(printer, inst, "!nova_are_boundaries(#*)", PANIC_BOUNDARY); return true;
    case SITE_OVERFLOW: print_overflow_check(printer, value, inst); return true;
    case SITE_DIVIDE: print_divide_check(printer, inst); break;
    case SITE_SHIFT:
        print_check(printer, inst, arena_printf(printer->scratch, "(u64)$b >= %u", inst->type->bits),
                    PANIC_SHIFT);
        break;
    case SITE_ALLOCATION:
    case SITE_GROWTH:
    case SITE_CONSTRUCTION:
    case SITE_WIDTH:
    case SITE_LOOP:
    case SITE_BRANCH:
    case SITE_CALL:
    case SITE_REFERENCE:
    case SITE_DEMAND:
    case SITE_FIELD:
    case SITE_RESULT:
    case SITE_CAPTURE:
    case SITE_KIND_COUNT: break;
    }
    return false;
}

void print_statement(Printer *printer, ValueId value)
{
    const Inst *inst = mir_inst(printer->function, value);
    if (inst->site && print_site(printer, value, inst))
        return;
    if (inst->op == OP_REPEAT) {
        print_line(printer, "%s;", variable(printer, value));
        print_line(printer, "NOVA_FILL(%s.at, %s, %s);", printer->value_names[value.n],
                   wide_text(inst->type->count).digits, expand(printer, inst, "#a"));
        return;
    }

    const Code code = instruction_code(printer, value);
    if (inst->type->kind == MIR_VOID)
        print_line(printer, "%s;", code.text);
    else if (!printer->graph->users[value.n].count)
        print_line(printer, "(void)%s;", bound(printer, code, BINDS_AS_PREFIX));
    else
        print_line(printer, "%s = %s;", variable(printer, value), code.text);
}
