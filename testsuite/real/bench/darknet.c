/* darknet classify|train NETWORK REPEATS, with the random weights that a new network has. */
#include <darknet.h>

#include "support.h"

float train_network_datum(network *net);

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  int trains = !strcmp(argv[1], "train");
  network *net = parse_network_cfg(argv[2]);
  if (!trains)
    set_batch_network(net, 1);
  for (layer *each = net->layers; each < net->layers + net->n; each++)
    for (int i = 0; each->batch_normalize && i < each->n; i++)
      each->rolling_variance[i] = 1;
  for (int repeats = atoi(argv[3]); repeats--;) {
    for (int i = 0; i < net->batch * net->inputs; i++)
      net->input[i] = uniform();
    if (trains) {
      for (int i = 0; i < net->batch * net->truths; i++)
        net->truth[i] = i % net->truths == i / net->truths % net->truths;
      train_network_datum(net);
    } else {
      network_predict(net, net->input);
    }
    require(net->output[0] > 0, "a probability");
    digest(net->output, net->batch * net->outputs * sizeof *net->output);
  }
}
