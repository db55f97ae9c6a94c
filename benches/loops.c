/* Twenty small loops for Clang's vectoriser. See loops.sh. */
#include <stddef.h>

/* Maps */
void fill(long *out, size_t n, long value) { for (size_t i = 0; i < n; i++) out[i] = value; }
void count_up(unsigned *out, size_t n) { for (size_t i = 0; i < n; i++) out[i] = (unsigned)i; }
void add_in_place(int *data, size_t n, int step) { for (size_t i = 0; i < n; i++) data[i] += step; }
void add_arrays(int *restrict out, const int *a, const int *b, size_t n) { for (size_t i = 0; i < n; i++) out[i] = a[i] + b[i]; }
void mask(long *out, const long *in, size_t n, long bits) { for (size_t i = 0; i < n; i++) out[i] = in[i] & bits; }
void scale(double *data, size_t n, double factor) { for (size_t i = 0; i < n; i++) data[i] *= factor; }
void clamp(int *data, size_t n, int most) { for (size_t i = 0; i < n; i++) data[i] = data[i] > most ? most : data[i]; }
void negate_fixed(int *data) { for (int i = 0; i < 1024; i++) data[i] = -data[i]; }

/* Reductions */
unsigned long sum(const unsigned long *in, size_t n) { unsigned long s = 0; for (size_t i = 0; i < n; i++) s += in[i]; return s; }
unsigned parity(const unsigned *in, size_t n) { unsigned s = 0; for (size_t i = 0; i < n; i++) s ^= in[i]; return s; }
int largest(const int *in, size_t n) { int m = 0; for (size_t i = 0; i < n; i++) m = in[i] > m ? in[i] : m; return m; }
size_t count_equal(const long *in, size_t n, long key) { size_t c = 0; for (size_t i = 0; i < n; i++) c += in[i] == key; return c; }

/* Searches */
size_t find(const int *in, size_t n, int key) { for (size_t i = 0; i < n; i++) if (in[i] == key) return i; return n; }
size_t first_difference(const long *a, const long *b, size_t n) { size_t i = 0; while (i < n && a[i] == b[i]) i++; return i; }
int has_negative(const long *in, size_t n) { int found = 0; for (size_t i = 0; i < n; i++) found |= in[i] < 0; return found; }

/* Stencils */
void differences(long *restrict out, const long *in, size_t n) { for (size_t i = 0; i < n; i++) out[i] = in[i + 1] - in[i]; }
void smooth(int *restrict out, const int *in, size_t n) { for (size_t i = 0; i < n; i++) out[i] = in[i] + in[i + 1] + in[i + 2]; }

/* Copies */
void copy(long *out, const long *in, size_t n) { for (size_t i = 0; i < n; i++) out[i] = in[i]; }
void copy_apart(long *restrict out, const long *in, size_t n) { for (size_t i = 0; i < n; i++) out[i] = in[i]; }
void widen(long *restrict out, const int *in, size_t n) { for (size_t i = 0; i < n; i++) out[i] = in[i]; }
