/* The second loop of right/ gets arrays that overlap, though they are `restrict`. That works for as
   long as its statements run as written. */
void left(int n, int *out, int *level, const int *in, const int *other);
void right(int n, int *out, int *level, const int *in, const int *other);

enum { N = 100 };
int out[N + 1], level[N], in[N];

int main(void) {
  left(N, out + 1, level, in, in);
  out[1] = 2;
  right(N, out + 1, level, in, out);
  volatile int last = 2, before = 0;
  for (int i = 1; i < N; i++) {
    int next = last | before;
    before = last ^ 5;
    last = next;
    if (out[i + 1] != last)
      return 1;
  }
  return 0;
}
