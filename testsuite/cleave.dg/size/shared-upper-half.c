/* Callers pass command words that differ only in their low bits. */
#include <stdint.h>

extern void send(uint32_t, uint32_t, uint32_t, uint32_t);

#define COMMAND 0x5a3c1200u

void wake_radio(void)
{
    const uint32_t c = COMMAND;
    send(c, c + 1, c + 4, c + 6);
    send(c + 2, c + 3, c + 5, c + 7);
}
