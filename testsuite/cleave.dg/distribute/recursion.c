/* Buffers take no stack during a call that may recurse. In the frame, these would take 100 MiB. */
/* { dg-do run { target { native && vect_float } } } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
float *in = (float[64]){0}, *out = (float[64]){0};

__attribute__((noipa)) int walk(int depth, int n) {
  if (!depth)
    return 0;
  float last = 0, before = 0;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: distributed.*bytes of stack" } */
    const float power = in[i] * in[i];
    out[i] = (power - before) / (last + 1);
    before = last;
    last = power;
  }
  const int below = walk(depth - 1, n);
  return below ^ (below >> 1) ^ depth;
}

/* Its last call is a jump, which a frame of varying size would rule out. */
int elsewhere(int depth, int n);
__attribute__((noipa)) int jumps(int depth, int n) {
  float last = 0, before = 0;
  for (int i = 0; i < n; i++) { /* { dg-bogus "bytes of stack$" } */
    const float power = in[i] * in[i];
    out[i] = (power - before) / (last + 1);
    before = last;
    last = power;
  }
  return elsewhere(depth - 1, n);
}
__attribute__((noipa)) int elsewhere(int depth, int n) { return depth ? jumps(depth, n) : 0; }

int main(void) {
  walk(30000, 64);
  return jumps(500000, 8);
}
