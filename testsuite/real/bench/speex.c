/* speex AUDIO REPEATS: encodes and decodes mono at 16 kHz. */
#include <speex/speex.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { FRAME = 320 };

int main(int argc, char **argv) {
  require(argc == 3, "arguments");
  void *encoder = speex_encoder_init(&speex_wb_mode), *decoder = speex_decoder_init(&speex_wb_mode);
  SpeexBits bits;
  speex_bits_init(&bits);
  size_t frames;
  short frame[FRAME], *audio = read_array(argv[1], sizeof frame, &frames);
  for (size_t i = 0; i < frames * atoi(argv[2]); i++) {
    char packet[200];
    memcpy(frame, audio + i % frames * FRAME, sizeof frame);
    speex_bits_reset(&bits);
    speex_encode_int(encoder, frame, &bits);
    int bytes = speex_bits_write(&bits, packet, sizeof packet);
    speex_bits_read_from(&bits, packet, bytes);
    require(speex_decode_int(decoder, &bits, frame) == 0, "decoding");
    digest(packet, bytes);
    digest(frame, sizeof frame);
  }
}
