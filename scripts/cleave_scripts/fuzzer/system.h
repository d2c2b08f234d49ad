/* What the runtime needs of the system: Linux, or a board with no operating system. */

struct test;

#ifdef __linux__
enum { SLOTS = 64, ARENA_BYTES = 32 << 20 };
#else
enum { SLOTS = 20, ARENA_BYTES = 256 << 10 };
#endif

/* Memory for the buffers. Under Linux each arena lies between two unmapped fences. */
extern char *arenas[SLOTS];

/* Sets up the arenas, calls RUN for each of the tests, and returns the program's exit status. Under
   Linux, a test that crashes or hangs has its line ended with "died:", and the others still run. */
int run_each_test(void (*run)(const struct test *));

/* Undoes record_device, if that was called. */
void stop_recording(void);
