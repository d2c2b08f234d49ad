#define OUTER i
#define MIDDLE j
#define INNER k
#include "../product.h"
