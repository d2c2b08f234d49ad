/* stb PIXELS WIDTH ENCODINGS DECODINGS: JPEG, of rows of RGB bytes. */
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static unsigned char *jpeg;
static size_t written;

static void append(void *unused, void *data, int bytes) {
  memcpy(jpeg + written, data, bytes);
  written += bytes;
}

int main(int argc, char **argv) {
  require(argc == 5, "arguments");
  int width = atoi(argv[2]);
  size_t height;
  unsigned char *pixels = read_array(argv[1], 3 * width, &height);
  jpeg = malloc(3 * width * height);
  for (int repeats = atoi(argv[3]); repeats--;) {
    written = 0;
    require(stbi_write_jpg_to_func(append, NULL, width, height, 3, pixels, 85), "encoding");
    digest(jpeg, written);
  }
  for (int repeats = atoi(argv[4]), columns, rows, channels; repeats--;) {
    unsigned char *decoded = stbi_load_from_memory(jpeg, written, &columns, &rows, &channels, 3);
    require(decoded != NULL, "decoding");
    digest(decoded, 3 * columns * rows);
    stbi_image_free(decoded);
  }
}
