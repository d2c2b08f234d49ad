/* The prover's tests call this where a check is dead. Under options that keep the check, it must
   still never fire. */
#ifdef __cplusplus
extern "C"
#endif
void link_error(void) { __builtin_abort(); }
