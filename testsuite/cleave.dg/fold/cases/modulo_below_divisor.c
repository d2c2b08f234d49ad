/* Proved: 0 < buckets <= len gives hash % buckets < len. */
/* { dg-do run } */
#include <stddef.h>
#include <stdint.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int bucket_head(const int *table, size_t len, size_t buckets, size_t hash)
{
  if (buckets == 0 || buckets > len)
    return -1;
  size_t slot = hash % buckets;
  if (slot >= len)
    link_error();
  return table[slot];
}

int main(void)
{
  static const int t[13] = { [12] = 5 };
  return bucket_head(t, 13, 13, 25) != 5 || bucket_head(t, 13, 1, SIZE_MAX) != 0
      || bucket_head(t, 13, 0, 25) != -1;
}
