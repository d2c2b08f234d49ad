#define OUTER j
#define MIDDLE k
#define INNER i
#include "../product.h"
