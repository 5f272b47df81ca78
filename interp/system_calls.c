/* The calls that the library declares in `extern "nova"`. One that can fail gives a negated `errno`. Those
 * that start a thread are absent, and so are refused. */
#include "interp/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT_ROOM = 1 << 16, LONGEST_CHARACTER = 4, BACKLOG = 16, SIGNAL_STATUS = 128 };

static Wide outcome(ssize_t value)
{
    return value < 0 ? -errno : value;
}

static int descriptor(const Machine *m)
{
    return (int)operand(m, 0)->integer;
}

static Wide nothing(Machine *m)
{
    (void)m;
    return 0;
}

static Wide bits_highest(Machine *m)
{
    Wide place = -1;
    for (uint64_t rest = unsigned_operand(m, 0); rest; rest >>= 1)
        place++;
    return place;
}

/* The target is the machine that runs the interpreter. */
static Wide target_is(Machine *m)
{
#if defined(__x86_64__)
    return strcmp(m->inst->symbol, "target_is_x86_64") == 0;
#elif defined(__aarch64__)
    return strcmp(m->inst->symbol, "target_is_aarch64") == 0;
#else
    return nothing(m);
#endif
}

static Wide scratch_set_active(Machine *m)
{
    const bool was_active = m->world.has_scratch_frame;
    m->world.has_scratch_frame = operand(m, 0)->integer;
    return was_active;
}

/* A lock's first byte says whether it is held. */
static Wide mutex_release(Machine *m)
{
    memory_write(m, operand(m, 0)->address, &(bool){false}, 1);
    return 0;
}

static Wide mutex_lock(Machine *m)
{
    if (*memory_read(m, operand(m, 0)->address, 1))
        stop_with_fault(m, "deadlock: the only thread locks a mutex that it holds");
    memory_write(m, operand(m, 0)->address, &(bool){true}, 1);
    return 0;
}

void add_argument(Machine *m, const char *text)
{
    LIST_PUSH(m->arena, &m->world.arguments, constant_create(m, text, strlen(text) + 1));
}

static Wide argument_count(Machine *m)
{
    return m->world.arguments.count;
}

static Wide argument(Machine *m)
{
    if (unsigned_operand(m, 0) >= m->world.arguments.count)
        stop_with_fault(m, "access outside its object: the program has no such argument");
    return m->world.arguments.items[unsigned_operand(m, 0)];
}

static Wide argument_size(Machine *m)
{
    return strlen(memory_string(m, (Address)argument(m)));
}

static Wide command_run(Machine *m)
{
    LIST(char *) words = {0};
    Address word = 0;
    do {
        memcpy(&word, memory_read(m, operand(m, 0)->address + words.count * sizeof word, sizeof word),
               sizeof word);
        LIST_PUSH(m->arena, &words, word ? (char *)memory_string(m, word) : NULL);
    } while (word);
    if (!words.items[0])
        return -EINVAL;

    fflush(stdout);
    pid_t child = 0;
    const int error = posix_spawnp(&child, words.items[0], NULL, NULL, words.items, environ);
    if (error)
        return -error;
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        return -errno;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
}

/* The first two operands as a C string; null if they cannot be one. */
static const char *path(const Machine *m)
{
    const uint64_t size = unsigned_operand(m, 1);
    const char *bytes = (const char *)memory_read(m, operand(m, 0)->address, size);
    return size < PATH_MAX && !memchr(bytes, 0, size) ? arena_string(m->arena, bytes, size) : NULL;
}

static Wide open_with(const Machine *m, int flags)
{
    const char *name = path(m);
    return name ? outcome(open(name, flags | O_CLOEXEC, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH)) : -EINVAL;
}

static Wide file_open(Machine *m)
{
    return open_with(m, O_RDONLY);
}

static Wide file_create(Machine *m)
{
    return open_with(m, O_WRONLY | O_CREAT | O_TRUNC);
}

static Wide file_remove(Machine *m)
{
    const char *name = path(m);
    return name ? outcome(unlink(name)) : -EINVAL;
}

/* Into the slice that starts at operand `index`. */
static Wide read_into(const Machine *m, int from, uint32_t index)
{
    const uint64_t room = unsigned_operand(m, index + 1);
    const Bytes target = memory_reach(m, operand(m, index)->address, room);
    const ssize_t size = read(from, target.bytes, room);
    if (size > 0)
        memset(target.initialised, true, (size_t)size);
    return outcome(size);
}

static Wide file_read(Machine *m)
{
    return read_into(m, descriptor(m), 1);
}

static const void *bytes_to_write(const Machine *m)
{
    return memory_read(m, operand(m, 1)->address, unsigned_operand(m, 2));
}

static Wide file_write(Machine *m)
{
    return outcome(write(descriptor(m), bytes_to_write(m), unsigned_operand(m, 2)));
}

static Wide file_close(Machine *m)
{
    if (close(descriptor(m)) < 0 && errno == EBADF)
        stop_with_fault(m, "double free: the descriptor %d is not open", descriptor(m));
    return 0;
}

/* Moves at most `size` held bytes to the slice in the first two operands. */
static Wide take_input(Machine *m, size_t size)
{
    World *world = &m->world;
    size = size < world->input_size ? size : world->input_size;
    memory_write(m, operand(m, 0)->address, world->input, size);
    world->input += size;
    world->input_size -= size;
    return size;
}

static Wide input_read(Machine *m)
{
    if (m->world.input_size)
        return take_input(m, unsigned_operand(m, 1));
    fflush(stdout);
    return read_into(m, STDIN_FILENO, 0);
}

static Wide hold_more_input(Machine *m)
{
    World *world = &m->world;
    if (!world->input_room)
        world->input = world->input_room = ARENA_ARRAY(m->arena, uint8_t, INPUT_ROOM);
    world->input = memmove(world->input_room, world->input, world->input_size);
    fflush(stdout);
    const ssize_t size = read(STDIN_FILENO, world->input + world->input_size, INPUT_ROOM - world->input_size);
    world->input_size += size > 0 ? (size_t)size : 0;
    return outcome(size);
}

/* The rest of the line; or, if that does not fit, all before the last character that starts in the room. */
static Wide next_piece_size(Machine *m)
{
    const World *world = &m->world;
    for (size_t size = 0; size < INPUT_ROOM; size++) {
        const Wide more = size < world->input_size ? 1 : hold_more_input(m);
        if (more <= 0)
            return more < 0 ? more : (Wide)size;
        if (world->input[size] == '\n')
            return size + 1;
    }
    size_t left = 1;
    while (left < LONGEST_CHARACTER && (world->input[INPUT_ROOM - left] & 0xC0) == 0x80)
        left++;
    return INPUT_ROOM - left;
}

/* Each piece is an object that ends with the next one, so a view that is kept too long faults. */
static Wide input_take_piece(Machine *m)
{
    World *world = &m->world;
    const Wide size = next_piece_size(m);
    if (size <= 0)
        return size;
    if (world->piece)
        object_end(m, object_to_end(m, world->piece, OBJECT_STATIC));
    world->piece_size = (size_t)size;
    world->piece = constant_create(m, world->input, world->piece_size);
    world->input += world->piece_size;
    world->input_size -= world->piece_size;
    return size;
}

static Wide input_taken(Machine *m)
{
    return m->world.piece + m->world.piece_size - unsigned_operand(m, 0);
}

static Wide socket_open(Machine *m)
{
    (void)m;
    return outcome(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

static struct sockaddr_in socket_address(const Machine *m)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_addr.s_addr = htonl((uint32_t)unsigned_operand(m, 1)),
                                .sin_port = htons((uint16_t)unsigned_operand(m, 2))};
}

static Wide socket_listen(Machine *m)
{
    const struct sockaddr_in address = socket_address(m);
    setsockopt(descriptor(m), SOL_SOCKET, SO_REUSEADDR, &(int){true}, sizeof(int));
    if (bind(descriptor(m), (const struct sockaddr *)&address, sizeof address) < 0)
        return -errno;
    return outcome(listen(descriptor(m), BACKLOG));
}

static Wide socket_port(Machine *m)
{
    struct sockaddr_in address = {0};
    if (getsockname(descriptor(m), (struct sockaddr *)&address, &(socklen_t){sizeof address}) < 0)
        return -errno;
    return ntohs(address.sin_port);
}

static Wide socket_accept(Machine *m)
{
    return outcome(accept4(descriptor(m), NULL, NULL, SOCK_CLOEXEC));
}

static Wide socket_connect(Machine *m)
{
    const struct sockaddr_in address = socket_address(m);
    return outcome(connect(descriptor(m), (const struct sockaddr *)&address, sizeof address));
}

static Wide socket_write(Machine *m)
{
    const Wide sent = outcome(send(descriptor(m), bytes_to_write(m), unsigned_operand(m, 2), MSG_NOSIGNAL));
    return sent == -ECONNRESET ? -EPIPE : sent;
}

static Wide socket_shutdown_write(Machine *m)
{
    return outcome(shutdown(descriptor(m), SHUT_WR));
}

static const struct {
    const char *name;
    Wide (*run)(Machine *);
} calls[] = {
    {"bits_highest", bits_highest},
    {"room_ahead", run_room_ahead},
    {"scratch_set_active", scratch_set_active},
    {"spin_hint", nothing},
    {"target_is_x86_64", target_is},
    {"target_is_aarch64", target_is},
    {"thread_mutex_init", mutex_release},
    {"thread_mutex_lock", mutex_lock},
    {"thread_mutex_unlock", mutex_release},
    {"thread_mutex_destroy", nothing},
    {"input_lock", nothing},
    {"input_unlock", nothing},
    {"input_read", input_read},
    {"input_take_piece", input_take_piece},
    {"input_taken", input_taken},
    {"command_argument_count", argument_count},
    {"command_argument", argument},
    {"command_argument_size", argument_size},
    {"command_run", command_run},
    {"file_open", file_open},
    {"file_create", file_create},
    {"file_remove", file_remove},
    {"file_read", file_read},
    {"file_write", file_write},
    {"file_close", file_close},
    {"socket_open", socket_open},
    {"socket_listen", socket_listen},
    {"socket_port", socket_port},
    {"socket_accept", socket_accept},
    {"socket_connect", socket_connect},
    {"socket_write", socket_write},
    {"socket_shutdown_write", socket_shutdown_write},
};

void run_named_call(Machine *m)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (strcmp(m->inst->symbol, calls[i].name) == 0) {
            give_scalar(m, calls[i].run(m));
            return;
        }
    if (!run_placement_call(m))
        stop_with_refusal(m, m->inst->symbol);
}
