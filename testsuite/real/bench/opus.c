/* opus celt|silk AUDIO REPEATS: encodes and decodes stereo at 48 kHz, or mono at 16 kHz. */
#include <opus.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  int is_celt = !strcmp(argv[1], "celt");
  int rate = is_celt ? 48000 : 16000, channels = is_celt ? 2 : 1, frame = rate / 50;
  int use = is_celt ? OPUS_APPLICATION_RESTRICTED_LOWDELAY : OPUS_APPLICATION_VOIP;
  OpusEncoder *encoder = opus_encoder_create(rate, channels, use, NULL);
  OpusDecoder *decoder = opus_decoder_create(rate, channels, NULL);
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(is_celt ? 128000 : 20000));
  opus_encoder_ctl(encoder, OPUS_SET_SIGNAL(is_celt ? OPUS_SIGNAL_MUSIC : OPUS_SIGNAL_VOICE));
  size_t frames;
  short *audio = read_array(argv[2], frame * channels * sizeof *audio, &frames), decoded[2 * 960];
  unsigned char packet[1500];
  for (size_t i = 0; i < frames * atoi(argv[3]); i++) {
    short *next = audio + i % frames * frame * channels;
    int bytes = opus_encode(encoder, next, frame, packet, sizeof packet);
    require(bytes > 0 && packet[0] >> 7 == is_celt, "encoding in the chosen mode");
    require(opus_decode(decoder, packet, bytes, decoded, frame, 0) == frame, "decoding");
    digest(packet, bytes);
    digest(decoded, frame * channels * sizeof *decoded);
  }
}
