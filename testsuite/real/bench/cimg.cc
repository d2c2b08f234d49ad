// cimg blur|resize PIXELS WIDTH REPEATS, of rows of RGB bytes.
#define cimg_display 0
#define cimg_verbosity 0
#include <CImg.h>

#include "support.h"

using Image = cimg_library::CImg<float>;

static void digest(const Image &image) { digest(image.data(), image.size() * sizeof(float)); }

int main(int argc, char **argv) {
  require(argc == 5, "arguments");
  int width = atoi(argv[3]);
  size_t height;
  auto *pixels = static_cast<unsigned char *>(read_array(argv[2], 3 * width, &height));
  Image image(width, height, 1, 3);
  cimg_forXYC(image, x, y, c) image(x, y, 0, c) = pixels[3 * (y * width + x) + c];
  for (int repeats = atoi(argv[4]); repeats--;) {
    if (!strcmp(argv[1], "blur")) {
      digest(image.get_blur(2.5f));
    } else {
      enum { AVERAGE = 2, LINEAR = 3, CUBIC = 5 };
      digest(image.get_resize(-40, -40, -100, -100, AVERAGE));
      digest(image.get_resize(-130, -130, -100, -100, LINEAR));
      digest(image.get_resize(-130, -130, -100, -100, CUBIC));
    }
  }
}
