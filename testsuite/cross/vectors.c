/* The vector table of a Cortex-M test program. A fault ends it with status 99. */

extern void _start(void), _exit(int);

static void fault(void) { _exit(99); }

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))0x20004000, _start, fault, fault};
