/* A pin multiplexer: neighbouring registers get values that are also a small step apart. */
#include <stdint.h>

#define MUX 0x4004a000u
#define MODE 0x010a0140u

#define SET(pin, step) (*(volatile uint32_t *)(MUX + 4 * (pin)) = MODE + (step))

void route_pins(void)
{
    SET(0, 0); SET(1, 2); SET(2, 3); SET(5, 7); SET(6, 16); SET(9, 19);
}
