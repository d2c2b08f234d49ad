/* The argument is a literal only after the loop passes have unrolled the loop. */
static volatile int answers;

__attribute__((noipa)) int in_an_unrolled_loop(void) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++)
    answers += __builtin_constant_p(i);
  return answers;
}
