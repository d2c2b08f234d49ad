#define OUTER j
#define MIDDLE i
#define INNER k
#include "../product.h"
