/* A remark names a base by the variables of the source, and never by GCC's temporaries. */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
extern int cells[16][16];
extern int where[2];

int named(int y, int x) {
  return cells[y - 1][x] + cells[y + 1][x] + cells[y][x + 1]; /* { dg-optimized {shared base &cells \+ [0-9]+\*[xy] \+ [0-9]+\*[xy] } } */
}

int unnamed(int x) {
  return cells[where[0] - 1][x] + cells[where[0] + 1][x] + cells[where[0]][x + 1]; /* { dg-optimized {shared base &cells \+ a computed offset among 3 uses} } */
}
