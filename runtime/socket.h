/* TCP over IPv4. A host is an address as a number, with its first part in the highest byte. */
#pragma once

#include "file.h"

#include <netinet/in.h>
#include <sys/socket.h>

#define NOVA_BACKLOG 16

/* The forms of an address that the system calls convert between. */
typedef union {
    struct sockaddr any;
    struct sockaddr_in inet;
} NovaAddress;

NOVA_INLINE NovaAddress nova_address(u32 host, u16 port)
{
    return (NovaAddress){.inet = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(host)}}};
}

NOVA_INLINE i64 nova_socket_open(void)
{
    return nova_own_descriptor(nova_outcome(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)));
}

NOVA_OUTLINE i64 nova_socket_listen(i32 descriptor, u32 host, u16 port)
{
    NovaAddress address = nova_address(host, port);
    int on = 1;
    if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) < 0 ||
        bind(descriptor, &address.any, sizeof address.inet) < 0)
        return -errno;
    return nova_outcome(listen(descriptor, NOVA_BACKLOG));
}

NOVA_OUTLINE i64 nova_socket_port(i32 descriptor)
{
    NovaAddress address = {0};
    socklen_t size = sizeof address.inet;
    return getsockname(descriptor, &address.any, &size) < 0 ? -errno : ntohs(address.inet.sin_port);
}

/* A connection that broke while it waited is no failure of the listener. */
NOVA_OUTLINE i64 nova_socket_accept(i32 descriptor)
{
    i64 outcome;
    do
        outcome = NOVA_RETRY(accept4(descriptor, NULL, NULL, SOCK_CLOEXEC));
    while (outcome == -ECONNABORTED || outcome == -EPROTO || outcome == -ENETUNREACH ||
           outcome == -EHOSTUNREACH);
    return nova_own_descriptor(outcome);
}

NOVA_OUTLINE i64 nova_socket_connect(i32 descriptor, u32 host, u16 port)
{
    NovaAddress address = nova_address(host, port);
    i64 outcome = NOVA_RETRY(connect(descriptor, &address.any, sizeof address.inet));
    return outcome == -EISCONN ? 0 : outcome; /* an interrupted attempt went on, and succeeded */
}

/* A peer that has gone is a broken pipe, however it left, and raises no signal. */
NOVA_OUTLINE i64 nova_socket_write(i32 descriptor, const u8 *bytes, u64 size)
{
    i64 outcome = NOVA_RETRY(send(descriptor, bytes, size, MSG_NOSIGNAL));
    return outcome == -ECONNRESET ? -EPIPE : outcome;
}

NOVA_INLINE i64 nova_socket_shutdown_write(i32 descriptor)
{
    return nova_outcome(shutdown(descriptor, SHUT_WR));
}
