/* Near miss: with -ftrapv an addition may trap, so it is not looked through. */
/* { dg-do compile } */
/* { dg-require-effective-target lp64 } */
/* { dg-options "-Os -ftrapv -fplugin-arg-cleave-force" } */
extern int rows[8][3];

int around(long i) { return rows[i + 1][0] ^ rows[i][0] ^ rows[i + 2][0]; }
/* { dg-bogus "shared base .* instructions" "" { target *-*-* } 0 } */
