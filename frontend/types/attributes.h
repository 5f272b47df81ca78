/* The attributes: where each may stand, and what arguments it takes. */
#pragma once

#include "frontend/syntax/ast.h"

typedef enum {
    ON_FUNCTION = 1 << 0, /* at the top level */
    ON_METHOD = 1 << 1,   /* of a struct or an impl */
    ON_BODILESS = 1 << 2, /* an interface's method, an extern function, a function type */
    ON_STRUCT = 1 << 3,
    ON_ENUM = 1 << 4,
    ON_CONSTANT = 1 << 5,
    ON_INTERFACE = 1 << 6,
    ON_EXTERN = 1 << 7,
    ON_IMPORTED_STRUCT = 1 << 8,
    ON_IMPORTED_FIELD = 1 << 9,
    ON_OTHER = 1 << 10,
    ON_CODE = ON_FUNCTION | ON_METHOD,
} AttributeSite;

/* clang-format off */
#define ATTRIBUTES(X) /* name, text, sites, kind of argument, fewest, most, only in the library */ \
    X(EXPORT,   "export",   ON_FUNCTION | ON_CONSTANT, STRING,  0, 1, false) \
    X(CALLBACK, "callback", ON_FUNCTION,               NAME,    0, 0, false) \
    X(REPR,     "repr",     ON_STRUCT | ON_ENUM,       NAME,    1, 1, false) \
    X(ALIGN,    "align",    ON_STRUCT,                 INTEGER, 1, 1, false) \
    X(NONCOPY,  "noncopy",  ON_STRUCT,                 NAME,    0, 0, false) \
    X(HEADER,   "header",   ON_EXTERN,                 STRING,  1, UINT32_MAX, false) \
    X(CTYPE,    "ctype",    ON_IMPORTED_STRUCT,        STRING,  1, 1, false) \
    X(CNAME,    "cname",    ON_IMPORTED_FIELD,         STRING,  1, 1, false) \
    X(PLACED,   "placed",   ON_METHOD,                 NAME,    0, 0, false) \
    X(EFFECTS,  "effects",  ON_CODE | ON_BODILESS,     NAME,    0, 2, false) \
    X(CHECKFREE, "checkfree", ON_CODE,                 NAME,    0, 2, false) \
    X(CONTEXT,  "context",  ON_CODE | ON_STRUCT,       NAME,    1, 1, false) \
    \
    X(EXTENSION,        "extension",      ON_CODE | ON_STRUCT | ON_ENUM | ON_INTERFACE, NAME, 0, 0, true) \
    X(METHOD,           "method",         ON_FUNCTION, NAME, 0, 0, true) \
    X(MEMBER,           "member",         ON_FUNCTION, NAME, 1, 1, true) \
    X(PROPERTY,         "property",       ON_METHOD,   NAME, 0, 0, true) \
    X(PANICS_AT_CALLER, "panicsAtCaller", ON_CODE,     NAME, 0, 0, true) \
    X(TAKES_ARRAY,      "takesArray",     ON_CODE,     NAME, 0, 0, true) \
    X(SPLIT_RECEIVER,   "splitReceiver",  ON_METHOD,   NAME, 0, 0, true) \
    X(INTERIOR,         "interior",       ON_STRUCT,   NAME, 0, 0, true) \
    X(LOCAL,            "local",          ON_STRUCT,   NAME, 0, 0, true) \
    X(PHANTOM,          "phantom",        ON_STRUCT,   NAME, 0, 0, true) \
    X(SEALED,           "sealed",         ON_INTERFACE, NAME, 0, 0, true) \
    X(THREAD_SAFE,      "threadSafe",     ON_STRUCT,   NAME, 0, 0, true) \
    X(SEND,             "send",           ON_STRUCT,   NAME, 0, 0, true)
/* clang-format on */

#define X(name, text, sites, kind, fewest, most, is_library) ATTRIBUTE_##name,
typedef enum { ATTRIBUTES(X) ATTRIBUTE_COUNT } Attribute;
#undef X

/* The well-formed attributes of one declaration. */
typedef struct {
    const AstAttribute *of[ATTRIBUTE_COUNT];
} Attributes;
