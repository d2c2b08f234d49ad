/* lame cbr|vbr AUDIO REPEATS: encodes stereo at 48 kHz, at 128 kbit/s or as with -V2. */
#include <lame.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { FRAME = 1152 };

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  lame_t lame = lame_init();
  lame_set_in_samplerate(lame, 48000);
  if (!strcmp(argv[1], "vbr")) {
    lame_set_VBR(lame, vbr_default);
    lame_set_VBR_q(lame, 2);
  } else {
    lame_set_brate(lame, 128);
  }
  require(lame_init_params(lame) == 0, "lame_init_params");
  size_t frames;
  short *audio = read_array(argv[2], 2 * FRAME * sizeof *audio, &frames);
  unsigned char output[16384];
  for (size_t i = 0; i < frames * atoi(argv[3]); i++) {
    short *next = audio + i % frames * 2 * FRAME;
    int bytes = lame_encode_buffer_interleaved(lame, next, FRAME, output, sizeof output);
    require(bytes >= 0, "encoding");
    digest(output, bytes);
  }
}
