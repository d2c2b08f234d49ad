/* fann train|run EPOCHS: a network of 128, 96, 48 and 10 neurons, on 500 examples. */
#include <floatfann.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { INPUTS = 128, CLASSES = 10, EXAMPLES = 500 };

static void make_example(unsigned number, unsigned inputs, unsigned classes, fann_type *input,
                         fann_type *output) {
  for (unsigned i = 0; i < inputs; i++)
    input[i] = uniform() + (i % classes == number % classes) / 2.0;
  for (unsigned i = 0; i < classes; i++)
    output[i] = i == number % classes;
}

int main(int argc, char **argv) {
  require(argc == 3, "arguments");
  struct fann *net = fann_create_standard(4, INPUTS, 96, 48, CLASSES);
  /* The library seeds its own weights from the system. */
  for (unsigned i = 0; i < net->total_connections; i++)
    net->weights[i] = uniform() / 10;
  struct fann_train_data *data =
      fann_create_train_from_callback(EXAMPLES, INPUTS, CLASSES, make_example);
  for (int epochs = atoi(argv[2]); epochs--;) {
    if (!strcmp(argv[1], "train"))
      fann_train_epoch(net, data);
    else
      for (int i = 0; i < EXAMPLES; i++)
        digest(fann_run(net, data->input[i]), CLASSES * sizeof(fann_type));
  }
  digest(net->weights, net->total_connections * sizeof(fann_type));
}
