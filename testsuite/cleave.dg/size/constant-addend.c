/* Addresses are variable + constant, with a different variable each time.  The constants are
   2 or 4 apart, so one literal and offsets would do. */
#include <stdint.h>

#define TABLE (*(volatile uint32_t *)0x40005c50 & 0xffff)
#define CELL(o) (*(volatile uint16_t *)(0x40006000 + TABLE + 8 * n + (o)))

unsigned buffer_swap(unsigned n, unsigned tx, unsigned rx)
{
    unsigned count = CELL(6) & 0x3ff;
    CELL(0) = tx;
    CELL(2) = count;
    CELL(4) = rx;
    return count;
}
