/* Each question is within its own limit, but a nest has a budget for all of them together. */
/* { dg-do compile } */
/* { dg-options "-O2 -fplugin-arg-cleave-max-nest-steps=60" } */
float cube[40][40][40];

void tangle(int n) {
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: .*all the questions about it .*60 steps .limit max-nest-steps." } */
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        cube[j + i][i + k][i + k + 2] += cube[k + j + 1][k + j][i + j];
        cube[j + k][i + k][k + j + 3] += cube[i + k + 3][j + k][k + i + 1];
      }
}
