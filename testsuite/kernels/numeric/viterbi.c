/* The forward pass of the Viterbi algorithm, in log probabilities, with back pointers. */
#include "../harness.h"

KERNEL viterbi(unsigned steps, unsigned states, const float transition[states][states],
               const float emission[steps][states], float score[steps][states],
               int from[steps][states]) {
  for (unsigned s = 0; s < states; s++) score[0][s] = emission[0][s];
  for (unsigned t = 1; t < steps; t++) {
    for (unsigned s = 0; s < states; s++) {
      float best = -INFINITY;
      int best_state = 0;
      for (unsigned p = 0; p < states; p++) {
        float candidate = score[t - 1][p] + transition[p][s];
        if (candidate > best) {
          best = candidate;
          best_state = p;
        }
      }
      score[t][s] = best + emission[t][s];
      from[t][s] = best_state;
    }
  }
}
static void run(void) {
  viterbi(CUBIC_SIDE / 2, CUBIC_SIDE / 2, (const void *)floats(0), (const void *)floats(1),
          (void *)floats(2), (void *)ints(3));
}
