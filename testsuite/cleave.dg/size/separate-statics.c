/* Small statics that are used together each take a literal, because -fdata-sections turns
   section anchors off. */
#include <stdint.h>

static uint32_t ticks, wraps, next_due, pending, paused, top, switches;
extern uint32_t release_due(uint32_t now);

int clock_tick(void)
{
    if (paused) {
        pending++;
        return 0;
    }
    if (++ticks == 0)
        wraps++;
    if (ticks >= next_due)
        next_due = release_due(ticks);
    switches += top != 0;
    return top;
}

void clock_reset(uint32_t top_now)
{
    ticks = wraps = pending = switches = 0;
    next_due = -1;
    top = top_now;
}

uint32_t clock_pause(uint32_t on)
{
    paused = on;
    return pending + wraps + switches;
}
