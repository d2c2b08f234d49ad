/* samplerate best|medium CHANNELS AUDIO REPEATS: converts from 48 to 44.1 kHz. */
#include <samplerate.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { BLOCK = 4096 };

int main(int argc, char **argv) {
  require(argc == 5, "arguments");
  int quality = strcmp(argv[1], "best") ? SRC_SINC_MEDIUM_QUALITY : SRC_SINC_BEST_QUALITY;
  int channels = atoi(argv[2]), error;
  SRC_STATE *state = src_new(quality, channels, &error);
  size_t blocks;
  short *audio = read_array(argv[3], BLOCK * sizeof *audio, &blocks);
  float input[BLOCK], output[BLOCK];
  for (size_t i = 0; i < blocks * atoi(argv[4]); i++) {
    src_short_to_float_array(audio + i % blocks * BLOCK, input, BLOCK);
    SRC_DATA data = {input, output, BLOCK / channels, BLOCK / channels, .src_ratio = 0.91875};
    require(src_process(state, &data) == 0, "src_process");
    digest(output, data.output_frames_gen * channels * sizeof *output);
  }
}
