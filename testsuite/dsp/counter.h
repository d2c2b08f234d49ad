/* Counts instructions under `qemu -icount shift=8`, where each takes 256 ns of the board's time. */
#include <stdint.h>

#ifdef __riscv

static uint64_t started;

/* QEMU's count of retired instructions is that time. Its halves are not read at one instant. */
static inline uint64_t now(void) {
  uint32_t high, low, check;
  do
    __asm__ volatile("rdinstreth %0\n rdinstret %1\n rdinstreth %2"
                     : "=r"(high), "=r"(low), "=r"(check));
  while (high != check);
  return (uint64_t)high << 32 | low;
}

static inline void start_counter(void) { started = now(); }
static inline uint64_t read_counter(void) { return now() - started; }

static inline void run_two_instructions(uint32_t times) {
  __asm__ volatile("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(times));
}

#else

/* SysTick makes four to eight ticks for each instruction, so it wraps after two million or more.
   The few instructions of its handler are counted too. */
#define SYSTICK ((volatile struct { uint32_t control, reload, value; } *)0xe000e010)
#define PERIOD (1u << 24)

static volatile uint32_t wraps;

void systick(void) { wraps++; }

static inline void start_counter(void) {
  SYSTICK->control = 0;
  wraps = 0;
  SYSTICK->reload = PERIOD - 1;
  SYSTICK->value = 0;
  SYSTICK->control = 7; /* Counts the core's clock, and interrupts. */
}

static inline uint64_t read_counter(void) {
  SYSTICK->control = 4;
  return (uint64_t)wraps * PERIOD + (PERIOD - SYSTICK->value);
}

static inline void run_two_instructions(uint32_t times) {
  __asm__ volatile(".syntax unified\n 1: subs %0, #1\n bne 1b" : "+l"(times) : : "cc");
}

#endif
