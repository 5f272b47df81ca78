/* The diagnostic codes. A code and its position are a public contract; the wording is not. */
#pragma once

#define DIAGNOSTIC_CODES(X) /* name, number, meaning */                  \
    X(STRAY_CHARACTER, 1, "stray character")                             \
    X(UNCLOSED_COMMENT, 3, "unclosed block comment")                     \
    X(INTEGER_TOO_LARGE, 4, "integer above 64 bits")                     \
    X(UNCLOSED_STRING, 5, "unclosed string")                             \
    X(BAD_ESCAPE, 6, "bad escape")                                       \
    X(BAD_CHARACTER, 7, "bad character literal")                         \
    X(BAD_DIGIT, 8, "bad or missing digit")                              \
    X(BAD_SUFFIX, 9, "bad suffix")                                       \
    X(MISPLACED_UNDERSCORE, 10, "misplaced '_' in a number")             \
    X(EXPECTED_TOKEN, 100, "a particular token was required")            \
    X(EXPECTED_ITEM, 101, "not an item")                                 \
    X(EXPECTED_EXPRESSION, 102, "not an expression")                     \
    X(CHAINED_COMPARISON, 103, "chained comparison")                     \
    X(BAD_ASSIGNMENT_TARGET, 104, "bad assignment target")               \
    X(EXPECTED_TYPE, 105, "not a type")                                  \
    X(LATE_NAMESPACE, 106, "late 'namespace'")                           \
    X(EXPECTED_MEMBER, 107, "not a struct member")                       \
    X(EXPECTED_PATTERN, 108, "not a pattern")                            \
    X(LATE_IMPORT, 109, "late 'import'")                                 \
    X(NESTED_TOO_DEEPLY, 110, "nested too deeply")                       \
    X(UNKNOWN_NAME, 200, "unknown name, method or variant")              \
    X(NAME_TAKEN, 201, "name taken or reserved")                         \
    X(REPEATED_PARAMETER, 202, "repeated parameter")                     \
    X(SHADOWED_LOCAL, 203, "local shadows a local")                      \
    X(UNKNOWN_TYPE, 204, "unknown type, or wrong type arguments")        \
    X(TYPE_MISMATCH, 205, "not the expected type")                       \
    X(LITERAL_OUT_OF_RANGE, 206, "literal does not fit")                 \
    X(UNDEFINED_OPERATION, 207, "operation undefined for the type")      \
    X(LOSSY_CAST, 208, "lossy 'as'")                                     \
    X(ARGUMENT_COUNT, 209, "wrong argument or payload count")            \
    X(NOT_CALLABLE_OR_VALUE, 210, "not callable, or not a value")        \
    X(IMMUTABLE_WRITE, 211, "write to an immutable place")               \
    X(UNASSIGNED, 212, "possibly unassigned")                            \
    X(MISSING_RETURN, 213, "missing 'return'")                           \
    X(JUMP_OUTSIDE_LOOP, 214, "jump outside a loop")                     \
    X(RETURN_MISMATCH, 215, "'return' disagrees with the signature")     \
    X(UNSUPPORTED, 216, "unsupported construct")                         \
    X(NOT_CONSTANT, 217, "constant cannot be evaluated")                 \
    X(CONSTANT_CYCLE, 218, "constant cycle")                             \
    X(BAD_MAIN, 219, "bad 'main'")                                       \
    X(LET_WITHOUT_VALUE, 220, "'let' with no value")                     \
    X(VAR_WITHOUT_TYPE, 221, "'var' with no type or value")              \
    X(VOID_VALUE, 224, "'void' used as a value")                         \
    X(STATEMENT_NOT_CALL, 225, "statement is not a call")                \
    X(MISPLACED_VOID, 226, "misplaced 'void' type")                      \
    X(INFINITE_SIZE, 227, "type of infinite size")                       \
    X(REPEATED_MEMBER, 228, "repeated member")                           \
    X(MISSING_FIELD, 229, "field left out")                              \
    X(UNKNOWN_FIELD, 230, "unknown field")                               \
    X(REPEATED_FIELD, 231, "field given twice")                          \
    X(MISPLACED_THIS, 232, "misplaced 'this'")                           \
    X(STATIC_METHOD_CONFUSED, 233, "static and method call confused")    \
    X(NO_MEMBERS, 234, "type has no such members")                       \
    X(BRANCH_COMPLETES, 235, "block branch can complete")                \
    X(CLOSURE_NOT_INFERABLE, 236, "closure type not inferable")          \
    X(WRITE_WHILE_BORROWED, 240, "write or move while borrowed")         \
    X(CONFLICTING_BORROW, 241, "conflicting borrow")                     \
    X(READ_WHILE_BORROWED, 242, "read while mutably borrowed")           \
    X(DIES_WHILE_BORROWED, 243, "dies while borrowed")                   \
    X(RETURNS_LOCAL_LOAN, 244, "returns a loan of a local")              \
    X(WRONG_SOURCES, 245, "missing or wrong sources")                    \
    X(SCOPED_NOT_ALLOWED, 246, "scoped type not allowed here")           \
    X(PLACE_REQUIRED, 247, "a place was required")                       \
    X(IMMUTABLE_BORROW, 248, "mutable borrow of an immutable place")     \
    X(MUT_MARKER, 249, "'mut' marker missing or extra")                  \
    X(USE_AFTER_MOVE, 250, "used after a move")                          \
    X(MOVE_FROM_REFERENT, 251, "move from a referent or element")        \
    X(MOVE_FROM_DROP, 252, "move from a struct with 'drop'")             \
    X(MOVE_FROM_USING, 253, "move from 'using'")                         \
    X(JUMP_IN_DEFER, 254, "jump inside 'defer'")                         \
    X(MATCH_NOT_EXHAUSTIVE, 256, "'match' misses a value")               \
    X(UNREACHABLE_ARM, 257, "arm can never match")                       \
    X(BAD_ARRAY, 259, "bad array, or element not Copy")                  \
    X(NEEDS_EXPECTED_TYPE, 260, "constructor needs an expected type")    \
    X(TRY_RESULT_MISMATCH, 261, "'?' does not suit the result type")     \
    X(BAD_UNWRAP_OPERAND, 262, "bad operand of '?' or '!'")              \
    X(NOT_ALLOCATOR, 263, "not an allocator")                            \
    X(UNFIT_FOR_REGION, 264, "type unfit for region memory")             \
    X(NOT_INFERABLE, 265, "type arguments not inferable")                \
    X(INSTANTIATION_TOO_DEEP, 266, "instantiation too deep")             \
    X(BAD_IMPL, 267, "bad 'impl' or interface; ambiguous method")        \
    X(BOUND_NOT_MET, 268, "bound not met")                               \
    X(MEMBER_WITHOUT_REGION, 270, "scoped member without a region")      \
    X(LOAN_STORED, 272, "loan stored against the signature")             \
    X(BAD_REGION_ARGUMENT, 273, "bad region argument")                   \
    X(SCOPED_TYPE_ARGUMENT, 274, "scoped type argument not usable")      \
    X(NEEDS_UNSAFE, 280, "needs 'unsafe'")                               \
    X(BAD_POINTEE, 281, "bad pointee type")                              \
    X(POINTER_FORBIDS, 282, "pointer forbids the operation")             \
    X(MISSING_SAFETY_DOC, 283, "no 'Safety:' doc line")                  \
    X(BAD_ATTRIBUTE, 290, "bad attribute or 'extern' form")              \
    X(NOT_A_C_TYPE, 291, "type cannot cross to C")                       \
    X(BAD_C_NAME, 292, "bad C name")                                     \
    X(HOSTED_ONLY, 293, "hosted name in a freestanding build")           \
    X(C_LAYOUT_BY_VALUE, 294, "C-laid-out type used by value")           \
    X(FORBIDDEN_EFFECT, 295, "forbidden effect")                         \
    X(PRIVATE_FIELD, 296, "private field")                               \
    X(FLOAT_FORBIDDEN, 297, "float under '--no-float'")                  \
    X(FUNCTION_NOT_VALUE, 298, "function cannot be a value")             \
    X(WRONG_CLOSURE_KIND, 299, "wrong kind of closure")                  \
    X(MISSING_MAIN, 300, "executable without 'main'")                    \
    X(NOT_A_DEPENDENCY, 310, "not a dependency")                         \
    X(DEPENDENCY_LACKS_ITEM, 311, "dependency lacks the item")           \
    X(NOT_PUBLIC, 312, "not 'public'")                                   \
    X(AMBIGUOUS_IMPORT, 313, "name used that two imports supply")        \
    X(HIDDEN_TYPE_EXPOSED, 314, "public signature names a hidden type")  \
    X(NAMED_LIKE_DEPENDENCY, 315, "declaration named like a dependency") \
    X(BARE_DYN, 330, "'dyn' not behind a reference or box")              \
    X(UNFIT_FOR_DYN, 331, "interface unfit for 'dyn'")                   \
    X(SCOPED_CAPTURE, 332, "'move' closure captures a scoped value")     \
    X(MISPLACED_MOVE_CLOSURE, 333, "misplaced 'move' closure")           \
    X(NOT_SEND, 334, "not 'Send'")

#define X(name, number, meaning) ERROR_##name = (number),
enum { DIAGNOSTIC_CODES(X) };
#undef X
