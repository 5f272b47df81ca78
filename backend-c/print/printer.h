/* What the parts of the printer share. */
#pragma once

#include "backend-c/partition.h"
#include "backend-c/runtime_files.h"
#include "base/text.h"
#include "mir/graph.h"

/* One translation unit. Types, statics, panic sites and other files' functions are declared and numbered when
 * the code first mentions them. So its text does not depend on the rest of the program. */
typedef struct {
    Arena *arena;
    const MirProgram *program;
    BackendOptions options;
    const char **type_names;   /* by number */
    const bool *packed_types;  /* by number */
    uint8_t *type_reach;       /* by number: 0 if the file needs no definition of it */
    const char **static_names; /* by number */
    LIST(const MirType *) structs;
    Functions used_functions;
    bool *is_declared;                         /* by FunctionId */
    const char **function_names;               /* by FunctionId */
    Map plain_names, plain_functions, headers; /* sets */
    Map linked_names;                          /* by declaration */
    uint32_t site_count, static_count;
    Text renamings, includes, directives, typedefs, statics, sites, links, prototypes, definitions;
} Unit;

typedef struct {
    Unit *unit;
    Arena *scratch;
    const MirFunction *function;
    const Graph *graph;
    const bool *folded; /* by ValueId: it has no statement, and is written where it is used */
    const char **value_names, **parameter_names;
    Text *out;
    int depth;                    /* of indentation */
    Span span;                    /* of what is being printed */
    const SourceFile *named_file; /* by the last `#line` */
} Printer;

/* How tightly an expression holds together. */
typedef enum { BINDS_LOOSELY, BINDS_AS_PREFIX, BINDS_AS_POSTFIX } Binding;

typedef struct {
    const char *text;
    Binding binding;
} Code;

/* names.c */
void name_functions(Unit *unit, const Partition *partition);
const char *struct_name(Arena *arena, const char *name, uint32_t number);
void name_variables(Printer *printer);
const char *field_name(Unit *unit, Arena *arena, const MirType *type, uint32_t field);

const char *variant_name(Arena *arena, const MirType *type, uint32_t variant);

/* types.c */
const char *type_name(Unit *unit, const MirType *type);
const char *declaration(Unit *unit, Arena *arena, const MirType *type, const char *name);
void use_type(Unit *unit, const MirType *type); /* as that of a value, though the code may not name it */
void print_type_definitions(Unit *unit, Text *out);

/* literals.c */
Code integer_literal(Arena *arena, const MirType *type, Wide value);
Code float_literal(Arena *arena, const MirType *type, double value);
void print_string(Text *out, const char *string);
void print_static(Unit *unit, const char *declarator, const MirStatic *data, bool is_exported);
const char *static_name(Unit *unit, const MirStatic *data);

/* Adds a row to the table of panic sites, and returns its number. */
uint32_t add_panic_site(Unit *unit, PanicReason reason, Span span);

/* print.c */

const char *use_function(Unit *unit, FunctionId id);

/* `header` has its quotes or angle brackets. */
void include_header(Unit *unit, const char *header);

/* linkage.c */
const char *function_pointer_type(Printer *printer, const Inst *call);
const char *foreign_name(Printer *printer, const Inst *inst);
const char *table_name(Printer *printer, const Inst *table);
void print_exported_constants(Unit *unit);

/* The set of those that the program defines or uses. */
Map find_c_symbols(Arena *arena, const MirProgram *program);

/* headers.c */
const char *panic_kind_name(PanicReason reason);

/* packing.c */
enum { MAX_PACKED_SIZE = 16 };

const bool *find_packed_types(Arena *arena, const MirTypes *types);
Code pack_variant(Printer *printer, const Inst *inst);
Code unpack_part(Printer *printer, const Inst *inst); /* a tag or a payload */

/* folding.c */
const bool *find_folded_values(Arena *arena, const Graph *graph);

/* expressions.c */

/* The C that gives the value at a use: its name, or its whole expression if it is folded. */
Code value_code(Printer *printer, ValueId value);

/* The C that carries the instruction out, less its check and its semicolon. */
Code instruction_code(Printer *printer, ValueId value);

/* In parentheses, if it binds less tightly than `least`. */
const char *bound(Printer *printer, Code code, Binding least);

/* Fills in a pattern for the instruction. With a, b, c and d for its operands:
 *   #a  the operand              $a  the same, as the operand of an operator
 *   @a  what the operand points to       #*  all the operands, with commas; #+ all but the first
 *   $R  the result's type                $A  the type of a, and $B that of b
 *   $T  the type that the result points to    $E  the type that a points to */
const char *expand(Printer *printer, const Inst *inst, const char *pattern);

/* statements.c */
void print_line(Printer *printer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void print_statement(Printer *printer, ValueId value);

/* blocks.c */
void print_body(Printer *printer);
