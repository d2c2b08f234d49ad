/* An address in a segment cannot be compared with an ordinary one, and a gather would lose it. */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force" } */
/* { dg-skip-if "needs x86 segments" { ! { x86_64-*-* i?86-*-* } } } */
struct table {
  int count, entries[1000];
};
#define fixed ((__seg_gs int *)4096)

void member(__seg_gs struct table *p, int *restrict u, int *restrict v, int n) {
  for (int i = 1; i < n; i++) { /* { dg-missed "named address space" } */
    u[i] = v[i - 1] + p->entries[i];
    v[i] = p->entries[i] * 3;
  }
}

void advancing(__seg_gs int *p, int *u, int *v, int n) {
  for (int i = 1; i < n; i++) { /* { dg-missed "named address space" } */
    u[i] = v[i - 1] + *p;
    v[i] = *p++ * 3;
  }
}

void absolute(int *u, int *v, int n) {
  for (int i = 1; i < n; i++) { /* { dg-missed "named address space" } */
    u[i] = v[i - 1];
    fixed[i] = v[i] = i;
  }
}

/* Such a pointer is still a value like any other, and keeps its type. */
void only_stored(__seg_gs int *p, __seg_gs int **restrict all, int *restrict u, int *restrict v,
                 int n) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: " } */
    u[i] = v[i - 1];
    v[i] = i * 3;
    all[i] = p++;
  }
}
