/* Writes SECONDS of 16-bit stereo sound at 48 kHz: notes with overtones, over a little noise. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 48000, NOTE = RATE / 4 };

int main(int argc, char **argv) {
  long samples = argc == 2 ? atol(argv[1]) * RATE : 0;
  for (long i = 0; i < samples; i++) {
    double pitch = 220 * exp2(i / NOTE * 7 % 24 / 12.0);
    double phase = 2 * M_PI * pitch * i / RATE;
    double tone = sin(phase) + sin(2 * phase) / 2 + sin(5 * phase) / 4;
    double level = 9000 * (1 - (double)(i % NOTE) / NOTE);
    int16_t frame[2] = {level * tone + rand() % 400, level * tone / 2 + rand() % 400};
    fwrite(frame, sizeof frame, 1, stdout);
  }
  return samples == 0;
}
