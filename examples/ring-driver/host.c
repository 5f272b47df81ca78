/* A simulated board for the driver. Standard input and output are the serial line, and the firmware echoes
 * what it receives in capitals.
 *
 *     echo-board [STORAGE_BYTES [TICKS_BETWEEN_POLLS]]
 *
 * A byte arrives at each tick, so firmware that polls too seldom for its storage loses some. */
#include "nova_exports.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static struct UartRegisters registers;

void nova_panic(nv_panic_kind kind, nv_loc loc)
{
    fprintf(stderr, "board halted: %s at %s:%u\n", nova_panic_reason(kind), loc.file, loc.line);
    exit(3);
}

/* The device: carries out the last command, and takes the next byte from the line. */
static void tick(void)
{
    if (registers.command & UART_SEND)
        putchar((int)registers.toSend);
    if (registers.command & UART_RELEASE)
        registers.status &= ~UART_HAS_BYTE;
    registers.command = 0;
    registers.status |= UART_CAN_SEND;

    int byte = registers.status & UART_HAS_BYTE ? EOF : getchar();
    if (byte != EOF) {
        registers.received = (uint32_t)byte;
        registers.status |= UART_HAS_BYTE;
    }
}

/* The firmware: echoes until there is nothing more, or no room. Returns whether it found anything to do. */
static bool poll(struct Uart *uart)
{
    static uint8_t byte;
    static bool is_waiting;
    bool is_busy = false;
    while (is_waiting || uart_read(uart, &byte, 1)) {
        is_busy = true;
        byte = (uint8_t)toupper(byte);
        is_waiting = uart_write(uart, &byte, 1) == 0;
        if (is_waiting)
            break;
    }
    return is_busy;
}

int main(int argc, char **argv)
{
    size_t size = argc > 1 ? strtoul(argv[1], NULL, 10) : 64;
    unsigned long period = argc > 2 ? strtoul(argv[2], NULL, 10) : 8;
    uint8_t *storage = malloc(size);
    if (!storage || period == 0)
        return 2;

    struct Uart uart;
    uart_init(&uart, &registers, storage, size);
    for (bool is_busy = true; is_busy;) {
        is_busy = poll(&uart);
        for (unsigned long i = 0; i < period; i++) {
            tick();
            if (registers.status & registers.enabled) {
                uart_interrupt(&uart);
                is_busy = true;
            }
        }
    }
    if (uart.dropped)
        fprintf(stderr, "%llu bytes dropped\n", (unsigned long long)uart.dropped);
    free(storage);
    return 0;
}
