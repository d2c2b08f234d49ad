#ifndef FILTER_H
#define FILTER_H

void shape(int n, float *out, float *level, const float *in, float gain);
float sum_window(const float *values, int size, int first, int last);

#endif
