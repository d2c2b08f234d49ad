// Arithmetic that no longer traps no longer throws.
// { dg-options "-O2 -ftrapv -fexceptions -fnon-call-exceptions" }
struct Guard {
  ~Guard();
};

int magnitude(int lo, int hi) {
  Guard guard;
  if (lo < 0 || lo > hi)
    return 0;
  return __builtin_abs(hi - lo); // { dg-optimized "removed the check on arithmetic" }
}
