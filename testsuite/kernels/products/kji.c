#define OUTER k
#define MIDDLE j
#define INNER i
#include "../product.h"
