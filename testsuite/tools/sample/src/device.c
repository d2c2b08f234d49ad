#include <stdlib.h>

#include "kernels.h"

#define TIMER(offset) (*(volatile uint32_t *)(0x40012c00 + (offset)))

__attribute__((cold)) void start_timer(uint32_t period, uint32_t duty) {
  TIMER(0x28) = period;
  TIMER(0x2c) = duty;
  TIMER(0x34) = period;
  TIMER(0x14) = duty;
}

int checksum(const uint8_t *data, unsigned size, unsigned start, unsigned length) {
  if (start > size || length > size - start)
    return -1;
  int sum = 0;
  for (unsigned i = 0; i < length; i++) {
    if (start + i >= size)
      abort();
    sum += data[start + i];
  }
  return sum;
}
