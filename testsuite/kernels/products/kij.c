#define OUTER k
#define MIDDLE i
#define INNER j
#include "../product.h"
