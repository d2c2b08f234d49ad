/* Without merge-statics each variable keeps its section, and a remark says what that costs. */
/* { dg-do compile { target arm*-*-* } } */
/* { dg-options "-Os -fdata-sections" } */

static int head, tail, count; /* { dg-missed "cleave: not sharing a base among 'head', 'tail', 'count': each has its own section, and merge-statics would save about 18 bytes" } */

int push(void) { return head++ + tail + count++; }
int pop(void) { return tail++ + count--; }

/* { dg-final { scan-assembler-times {\.section\s+\.bss\.} 3 } } */
