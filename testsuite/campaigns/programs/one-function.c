/* Work for all three passes, a constant query and CLEAVE_OFF in as few functions as can be. */
#include <cleave.h>

struct port { char packet[4160], state, retries, toggle, stalled, address, pending; };

CLEAVE_OFF void report(void);

void shift(unsigned n, unsigned used, unsigned size, int *restrict a, int *restrict b) {
  if (n >= used || used >= size)
    return;
  if (n + 1 >= size || cleave_constant_p(n))
    report();
  for (long i = 1; i < n; i++) {
    a[i] += b[i - 1] * 3;
    b[i] = b[i] >> 2 ^ 5;
  }
}

__attribute__((cold)) void reset(struct port *port) {
  port->toggle ^= 1;
  port->address += port->pending;
  port->stalled |= port->retries;
  port->state++;
}
