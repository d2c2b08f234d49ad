/* lwIP's port header. Its defaults suit GCC with newlib. */
#define LWIP_RAND() ((u32_t)rand())
#define SSIZE_MAX __PTRDIFF_MAX__ /* Says that <unistd.h> has ssize_t. */
