/* The parts of the library that are written in Nova. */
#pragma once

/* clang-format off */
#define LIBRARY_FILES(X) /* name, needs a hosted build, the identifiers that load it */ \
    X(allocator,     false, "Allocator Layout") \
    X(arc,           true,  "Arc") \
    X(atomics,       false, "AtomicBool AtomicU32 AtomicU64 AtomicUSize") \
    X(bump,          false, "BumpPointer placeValue placeCopies") \
    X(command,       true,  "argument argumentCount run") \
    X(devices,       false, "Volatile MmioPtr PhysAddr VirtAddr Cpu Target") \
    X(file,          true,  "File OpenDescriptor") \
    X(fixed_buffer,  false, "FixedBufferAllocator") \
    X(hash_key,      true,  "HashKey hashOfKey areSameKey") \
    X(hash_map,      true,  "HashMap") \
    X(input,         true,  "read readLine") \
    X(io_error,      true,  "IoError systemOutcome systemSuccess") \
    X(mutex,         true,  "Mutex MutexGuard") \
    X(parse_int,     false, "parseInt") \
    X(pool,          true,  "Pool PoolBox PoolSlots") \
    X(raw_memory,    false, "unshared exchangeValue roundedUp") \
    X(scratch,       true,  "Scratch ScratchFrame") \
    X(sequences,     false, "forEach any all retain") \
    X(slot_map,      true,  "SlotMap Handle") \
    X(socket,        true,  "TcpListener TcpStream") \
    X(sort,          false, "sortBy") \
    X(stable_vector, true,  "StableVector") \
    X(thread,        true,  "Thread SpawnError")
/* clang-format on */
