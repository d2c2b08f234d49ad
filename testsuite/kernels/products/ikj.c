#define OUTER i
#define MIDDLE k
#define INNER j
#include "../product.h"
