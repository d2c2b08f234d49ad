// Small functions in a header of the user's own, for distribute/places.cc.
void report(int);
static inline bool is_before(const float *at, const float *end) { return at != end; }
static inline void announce(int i) { report(i); }
static inline void announce_all(int n) {
  for (int i = 0; i < n; i++)
    report(i);
}
