/* Near misses: each of these has a place that matters, is large, or has no user in common. */
/* { dg-do compile } */
/* { dg-options "-Os -fdata-sections -fplugin-arg-cleave-merge-statics" } */

int exported;
static int plain, apart;
static int placed __attribute__((section(".backup")));
static int kept __attribute__((used));
static int spaced __attribute__((aligned(64)));
static int large[9];
static int initialized = 1;
static int aliased;
extern int alias __attribute__((alias("aliased")));

int together(int i) {
  return exported++ + plain++ + placed++ + kept++ + spaced++ + large[i]++ + aliased++;
}

int other_kind(void) { return plain++ + initialized++; }
int alone(void) { return apart++; }

/* { dg-bogus "cleave: merged" "" { target *-*-* } 0 } */
/* { dg-final { scan-assembler {bss\.plain} } } */
/* { dg-final { scan-assembler {bss\.apart} } } */
/* { dg-final { scan-assembler {bss\.large} } } */
/* { dg-missed "cleave: not merging statics: the target has no section anchors" "" { target { ! section_anchors } } 0 } */
