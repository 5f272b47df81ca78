/* The library's functions, which the compiler itself implements.
 *
 * Each is declared in Nova, and is checked, inferred and given its loan flow as any other function is. A
 * first parameter named `self` is the receiver of a method. `length`, `capacity`, `view()` and `viewMut()`
 * are nodes of the tree. */
#pragma once

/* Whose member a function is. */
typedef enum {
    OWNER_NONE,
    OWNER_CONSOLE,
    OWNER_PROCESS,
    OWNER_INTEGER,
    OWNER_FLOAT,
    OWNER_BOX,
    OWNER_ARENA,
    OWNER_SLICE,
    OWNER_STRING_VIEW,
    OWNER_VECTOR, /* a vector also has the members of a slice */
    OWNER_STRING, /* a string also has the members of a view */
    OWNER_POINTER,
    OWNER_PTR,
    OWNER_SLICE_MUT, /* only for `SliceMut.fromRaw` */
    OWNER_FAILING_ALLOCATOR,
    OWNER_LIBRARY, /* a free function that only the library's own files see */
} IntrinsicOwner;

/* clang-format off */
#define INTRINSICS(X) /* name, owner, signature */ \
    /* PANIC and EXIT are never-typed, which Nova cannot write. */ \
    X(PANIC,          NONE, "panic(message: StringView)") \
    X(ASSERT,         NONE, "assert(condition: bool)") \
    X(ASSERT_MESSAGE, NONE, "assert(condition: bool, message: StringView)") \
    \
    /* Conversions of a number S to a number T. */ \
    X(TRUNCATE,            NONE, "truncate<T, S>(x: S) -> T") /* S is an integer or a float */ \
    X(CHECKED_TRUNCATE,    NONE, "checkedTruncate<T, S>(x: S) -> T?") \
    X(SATURATING_TRUNCATE, NONE, "saturatingTruncate<T, S>(x: S) -> T") \
    X(ROUND,               NONE, "round<T, S>(x: S) -> T") \
    \
    /* The T of `write` is an integer, a float, `bool` or `StringView`. */ \
    X(WRITE,            CONSOLE, "write<T>(x: T)") \
    X(WRITE_LINE,       CONSOLE, "writeLine<T>(x: T)") \
    X(WRITE_NEWLINE,    CONSOLE, "writeLine()") \
    X(WRITE_BYTES,      CONSOLE, "writeBytes(bytes: Slice<u8>)") \
    X(WRITE_ERROR,      CONSOLE, "writeError(text: StringView)") \
    X(WRITE_ERROR_LINE, CONSOLE, "writeErrorLine(text: StringView)") \
    X(FLUSH,            CONSOLE, "flush()") \
    X(EXIT,             PROCESS, "exit(code: i32)") \
    \
    X(WRAPPING_ADD,   INTEGER, "wrappingAdd<T>(self: T, y: T) -> T") \
    X(WRAPPING_SUB,   INTEGER, "wrappingSub<T>(self: T, y: T) -> T") \
    X(WRAPPING_MUL,   INTEGER, "wrappingMul<T>(self: T, y: T) -> T") \
    X(CHECKED_ADD,    INTEGER, "checkedAdd<T>(self: T, y: T) -> T?") \
    X(CHECKED_SUB,    INTEGER, "checkedSub<T>(self: T, y: T) -> T?") \
    X(CHECKED_MUL,    INTEGER, "checkedMul<T>(self: T, y: T) -> T?") \
    X(SATURATING_ADD, INTEGER, "saturatingAdd<T>(self: T, y: T) -> T") \
    X(SATURATING_SUB, INTEGER, "saturatingSub<T>(self: T, y: T) -> T") \
    X(SATURATING_MUL, INTEGER, "saturatingMul<T>(self: T, y: T) -> T") \
    X(INTEGER_MIN,    INTEGER, "min<T>(self: T, y: T) -> T") \
    X(INTEGER_MAX,    INTEGER, "max<T>(self: T, y: T) -> T") \
    X(INTEGER_ABS,    INTEGER, "abs<T>(self: T) -> T") /* signed */ \
    \
    /* U is the unsigned integer as wide as T. */ \
    X(FLOAT_SQRT,      FLOAT, "sqrt<T>(self: T) -> T") \
    X(FLOAT_ABS,       FLOAT, "abs<T>(self: T) -> T") \
    X(FLOAT_FLOOR,     FLOAT, "floor<T>(self: T) -> T") \
    X(FLOAT_CEIL,      FLOAT, "ceil<T>(self: T) -> T") \
    X(FLOAT_MIN,       FLOAT, "min<T>(self: T, y: T) -> T") \
    X(FLOAT_MAX,       FLOAT, "max<T>(self: T, y: T) -> T") \
    X(FLOAT_BITS,      FLOAT, "bits<T, U>(self: T) -> U") \
    X(FLOAT_FROM_BITS, FLOAT, "fromBits<T, U>(bits: U) -> T") \
    \
    X(BOX_CREATE,    BOX, "create<T>(value: T) -> Result<Box<T>, AllocError>") \
    X(BOX_CREATE_IN, BOX, "createIn<T, A>(allocator: A, value: T) -> Result<Box<T, A>, AllocError>") \
    \
    X(ARENA_CREATE,      ARENA, "create<A>(allocator: A, chunkSize: u64) -> Arena") \
    X(ARENA_ALLOC,       ARENA, "alloc<T: RegionValue>(self: borrow Arena, value: T)" \
                                " -> Result<borrow mut T, AllocError>") \
    X(ARENA_ALLOC_ARRAY, ARENA, "allocArray<T: RegionValue + Copy>(self: borrow Arena, n: usize, fill: T)" \
                                " -> Result<SliceMut<T>, AllocError>") \
    X(ARENA_RESET,       ARENA, "reset(self: borrow mut Arena)") \
    \
    X(SLICE_COPY_FROM,    SLICE, "copyFrom<T: Copy>(self: SliceMut<T>, source: Slice<T>)") \
    X(SLICE_FILL,         SLICE, "fill<T: Copy>(self: SliceMut<T>, value: T)") \
    X(SLICE_SWAP,         SLICE, "swap<T>(self: SliceMut<T>, i: usize, j: usize)") \
    X(SLICE_SPLIT_AT,     SLICE, "splitAt<T>(self: Slice<T>, mid: usize) -> SliceHalves<T>") \
    X(SLICE_SPLIT_AT_MUT, SLICE, "splitAtMut<T>(self: SliceMut<T>, mid: usize) -> SliceHalvesMut<T>") \
    \
    X(VIEW_BYTES,     STRING_VIEW, "bytes(self: StringView) -> Slice<u8>") \
    X(VIEW_FROM_UTF8, STRING_VIEW, "fromUtf8(bytes: Slice<u8>) -> StringView?") \
    \
    X(VECTOR_CREATE,        VECTOR, "create<T, A>() -> Vector<T, A>") \
    X(VECTOR_WITH_CAPACITY, VECTOR, "withCapacity<T, A>(n: usize) -> Result<Vector<T, A>, AllocError>") \
    X(VECTOR_PUSH,          VECTOR, "push<T, A>(self: borrow mut Vector<T, A>, x: T)" \
                                    " -> Result<void, AllocError>") \
    X(VECTOR_POP,           VECTOR, "pop<T, A>(self: borrow mut Vector<T, A>) -> T?") \
    X(VECTOR_CLEAR,         VECTOR, "clear<T, A>(self: borrow mut Vector<T, A>)") \
    X(VECTOR_TRUNCATE,      VECTOR, "truncate<T, A>(self: borrow mut Vector<T, A>, n: usize)") \
    X(VECTOR_RESIZE,        VECTOR, "resize<T: Copy, A>(self: borrow mut Vector<T, A>, n: usize, fill: T)" \
                                    " -> Result<void, AllocError>") \
    X(VECTOR_RESERVE,       VECTOR, "reserve<T, A>(self: borrow mut Vector<T, A>, extra: usize)" \
                                    " -> Result<void, AllocError>") \
    X(VECTOR_EXTEND,        VECTOR, "extend<T: Copy, A>(self: borrow mut Vector<T, A>, more: Slice<T>)" \
                                    " -> Result<void, AllocError>") \
    X(VECTOR_INSERT,        VECTOR, "insert<T, A>(self: borrow mut Vector<T, A>, at: usize, x: T)" \
                                    " -> Result<void, AllocError>") \
    X(VECTOR_REMOVE,        VECTOR, "remove<T, A>(self: borrow mut Vector<T, A>, at: usize) -> T") \
    X(VECTOR_SWAP_REMOVE,   VECTOR, "swapRemove<T, A>(self: borrow mut Vector<T, A>, at: usize) -> T") \
    \
    X(STRING_CREATE,        STRING, "create<A>() -> String<A>") \
    X(STRING_WITH_CAPACITY, STRING, "withCapacity<A>(n: usize) -> Result<String<A>, AllocError>") \
    X(STRING_FROM,          STRING, "from<A>(text: StringView) -> Result<String<A>, AllocError>") \
    X(STRING_APPEND,        STRING, "append<A>(self: borrow mut String<A>, text: StringView)" \
                                    " -> Result<void, AllocError>") \
    X(STRING_APPEND_NUMBER, STRING, "appendNumber<T, A>(self: borrow mut String<A>, n: T)" \
                                    " -> Result<void, AllocError>") \
    X(STRING_CLEAR,         STRING, "clear<A>(self: borrow mut String<A>)") \
    \
    X(FAIL_AFTER, FAILING_ALLOCATOR, "failAfter(n: u64)") \
    X(FAIL_RESET, FAILING_ALLOCATOR, "reset()") \
    \
    /* P is the receiver's own type: a pointer, or for `isNull` a C function pointer too. */ \
    X(POINTER_IS_NULL,        POINTER, "isNull<P>(self: P) -> bool") \
    X(POINTER_ADD,            POINTER, "unsafe add<P>(self: P, n: usize) -> P") \
    X(POINTER_SUB,            POINTER, "unsafe sub<P>(self: P, n: usize) -> P") \
    X(POINTER_OFFSET,         POINTER, "unsafe offset<P>(self: P, n: isize) -> P") \
    X(POINTER_READ,           POINTER, "unsafe read<T>(self: *T) -> T") \
    X(POINTER_WRITE,          POINTER, "unsafe write<T>(self: *mut T, value: T)") \
    X(POINTER_READ_VOLATILE,  POINTER, "unsafe readVolatile<T>(self: *T) -> T") \
    X(POINTER_WRITE_VOLATILE, POINTER, "unsafe writeVolatile<T>(self: *mut T, value: T)") \
    \
    X(PTR_TO_BORROW,      PTR,       "unsafe toBorrow<T>(p: *T) -> borrow(static) T") \
    X(PTR_TO_BORROW_MUT,  PTR,       "unsafe toBorrowMut<T>(p: *mut T) -> borrow mut(static) T") \
    X(SLICE_FROM_RAW,     SLICE,     "unsafe fromRaw<T>(p: *T, n: usize) -> Slice<static, T>") \
    X(SLICE_MUT_FROM_RAW, SLICE_MUT, "unsafe fromRaw<T>(p: *mut T, n: usize) -> SliceMut<static, T>") \
    X(BOX_INTO_RAW,       BOX,       "intoRaw<T, A>(box: Box<T, A>) -> *mut T") \
    X(BOX_FROM_RAW,       BOX,       "unsafe fromRaw<T, A>(p: *mut T) -> Box<T, A>") \
    \
    /* The property `ptr`: S is a slice or a view, and P a pointer to its elements. */ \
    X(DATA_POINTER, LIBRARY, "dataPointer<S, P>(sequence: S) -> P") \
    \
    X(SIZE_OF,   LIBRARY, "sizeOf<T>() -> usize") /* at least 1 */ \
    X(ALIGN_OF,  LIBRARY, "alignOf<T>() -> usize") \
    X(RAW_READ,  LIBRARY, "rawRead<T>(p: *T) -> T") /* moves the value out */ \
    X(RAW_WRITE, LIBRARY, "rawWrite<T>(p: *mut T, value: T)") /* moves it in, and destroys nothing */ \
    X(RAW_DROP,  LIBRARY, "rawDrop<T>(p: *mut T)") \
    X(FORGET,    LIBRARY, "forget<T>(value: T)") \
    X(CHECK_INDEX, LIBRARY, "checkIndex(index: usize, length: usize)") \
    \
    /* A is a built-in allocator. The first two are one attempt each, and give null if it fails. */ \
    X(RAW_ALLOCATE, LIBRARY, "rawAllocate<A>(size: usize, align: usize) -> *mut u8") \
    X(RAW_RESIZE,   LIBRARY, "rawResize<A>(p: *mut u8, size: usize, newSize: usize, align: usize) -> *mut u8") \
    X(RAW_FREE,     LIBRARY, "rawFree<A>(p: *mut u8, size: usize, align: usize)") \
    X(IS_FAILING,   LIBRARY, "isFailingAllocator<A>() -> bool") \
    \
    /* Sequentially consistent. T is an unsigned integer. Those with a result give the old value. */ \
    X(ATOMIC_LOAD,  LIBRARY, "atomicLoad<T>(p: *T) -> T") \
    X(ATOMIC_STORE, LIBRARY, "atomicStore<T>(p: *mut T, value: T)") \
    X(ATOMIC_SWAP,  LIBRARY, "atomicSwap<T>(p: *mut T, value: T) -> T") \
    X(ATOMIC_ADD,   LIBRARY, "atomicAdd<T>(p: *mut T, value: T) -> T") /* wraps */ \
    X(ATOMIC_COMPARE_EXCHANGE, LIBRARY, "atomicCompareExchange<T>(p: *mut T, expected: T, desired: T) -> T")
/* clang-format on */

#define X(name, owner, signature) INTRINSIC_##name,
typedef enum { INTRINSICS(X) } Intrinsic;
#undef X
