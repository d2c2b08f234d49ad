/* speexdsp AUDIO REPEATS FROM TO resamples stereo; speexdsp AUDIO REPEATS cancels a mono echo. */
#include <speex/speex_echo.h>
#include <speex/speex_preprocess.h>
#include <speex/speex_resampler.h>
#include <stdlib.h>

#include "support.h"

enum { FRAME = 320, RATE = 16000, TAIL = 3200 };

static void resample(const short *audio, size_t samples, int repeats, int from, int to) {
  SpeexResamplerState *state =
      speex_resampler_init(2, from, to, SPEEX_RESAMPLER_QUALITY_DESKTOP, NULL);
  size_t frames = samples / (2 * FRAME);
  short output[8 * FRAME];
  for (size_t i = 0; i < frames * repeats; i++) {
    spx_uint32_t taken = FRAME, made = 4 * FRAME;
    const short *next = audio + i % frames * 2 * FRAME;
    speex_resampler_process_interleaved_int(state, next, &taken, output, &made);
    digest(output, 2 * made * sizeof *output);
  }
}

static void cancel_echo(const short *played, size_t samples, int repeats) {
  short *heard = calloc(samples, sizeof *heard), output[FRAME];
  for (size_t i = TAIL; i < samples; i++)
    heard[i] = played[i - 200] / 3 - played[i - 730] / 5 + played[i - 1900] / 9 + 30 * uniform();
  int rate = RATE;
  SpeexEchoState *echo = speex_echo_state_init(FRAME, TAIL);
  SpeexPreprocessState *denoiser = speex_preprocess_state_init(FRAME, RATE);
  speex_echo_ctl(echo, SPEEX_ECHO_SET_SAMPLING_RATE, &rate);
  speex_preprocess_ctl(denoiser, SPEEX_PREPROCESS_SET_ECHO_STATE, echo);
  size_t frames = samples / FRAME;
  for (size_t i = 0; i < frames * repeats; i++) {
    size_t at = i % frames * FRAME;
    speex_echo_cancellation(echo, heard + at, played + at, output);
    speex_preprocess_run(denoiser, output);
    digest(output, sizeof output);
  }
}

int main(int argc, char **argv) {
  require(argc == 3 || argc == 5, "arguments");
  size_t samples;
  short *audio = read_array(argv[1], sizeof *audio, &samples);
  if (argc == 5)
    resample(audio, samples, atoi(argv[2]), atoi(argv[3]), atoi(argv[4]));
  else
    cancel_echo(audio, samples, atoi(argv[2]));
}
