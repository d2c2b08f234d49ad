/* flac AUDIO ENCODINGS DECODINGS: stereo at 48 kHz, at the highest level of compression. */
#include <FLAC/stream_decoder.h>
#include <FLAC/stream_encoder.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static FLAC__byte *stream;
static size_t written, consumed;

static FLAC__StreamEncoderWriteStatus write_bytes(const FLAC__StreamEncoder *encoder,
                                                  const FLAC__byte *data, size_t bytes,
                                                  uint32_t samples, uint32_t frame, void *unused) {
  memcpy(stream + written, data, bytes);
  written += bytes;
  return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static FLAC__StreamDecoderReadStatus read_bytes(const FLAC__StreamDecoder *decoder,
                                                FLAC__byte *data, size_t *bytes, void *unused) {
  if (*bytes > written - consumed)
    *bytes = written - consumed;
  memcpy(data, stream + consumed, *bytes);
  consumed += *bytes;
  return *bytes ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderWriteStatus take_frame(const FLAC__StreamDecoder *decoder,
                                                 const FLAC__Frame *frame,
                                                 const FLAC__int32 *const *channels, void *unused) {
  for (int i = 0; i < 2; i++)
    digest(channels[i], frame->header.blocksize * sizeof **channels);
  return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void fail(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                 void *unused) {
  require(0, FLAC__StreamDecoderErrorStatusString[status]);
}

static void encode(const FLAC__int32 *audio, size_t samples) {
  FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
  FLAC__stream_encoder_set_sample_rate(encoder, 48000);
  FLAC__stream_encoder_set_compression_level(encoder, 8);
  written = 0;
  FLAC__stream_encoder_init_stream(encoder, write_bytes, NULL, NULL, NULL, NULL);
  require(FLAC__stream_encoder_process_interleaved(encoder, audio, samples / 2), "encoding");
  FLAC__stream_encoder_finish(encoder);
  FLAC__stream_encoder_delete(encoder);
  digest(stream, written);
}

static void decode(void) {
  FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
  consumed = 0;
  FLAC__stream_decoder_init_stream(decoder, read_bytes, NULL, NULL, NULL, NULL, take_frame, NULL,
                                   fail, NULL);
  require(FLAC__stream_decoder_process_until_end_of_stream(decoder), "decoding");
  FLAC__stream_decoder_delete(decoder);
}

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  size_t samples;
  short *audio = read_array(argv[1], sizeof *audio, &samples);
  FLAC__int32 *wide = malloc(samples * sizeof *wide);
  for (size_t i = 0; i < samples; i++)
    wide[i] = audio[i];
  stream = malloc(samples * sizeof *wide);
  for (int repeats = atoi(argv[2]); repeats--;)
    encode(wide, samples);
  for (int repeats = atoi(argv[3]); repeats--;)
    decode();
}
