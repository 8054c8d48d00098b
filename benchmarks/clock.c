/* Prints the core's cycles in a nanosecond: the pace of additions that each wait for the last.
 *
 * It takes the fastest pass but for a tenth, since a virtual machine's clock now and then loses time.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PASSES = 200, ROUNDS = 2000, ADDITIONS = 100 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static int descending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x < y) - (x > y);
}

int main(void) {
    double paces[PASSES];
    for (int pass = 0; pass < PASSES; pass++) {
        unsigned long sum = 0, step = 1;
        double start = now();
        for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 100
            for (int i = 0; i < ADDITIONS; i++) {
                __asm__ volatile("" : "+r"(sum), "+r"(step)); /* the compiler may assume nothing of them */
                sum += step;
            }
        }
        paces[pass] = ROUNDS * ADDITIONS / (now() - start);
    }
    qsort(paces, PASSES, sizeof *paces, descending);
    printf("%f\n", paces[PASSES / 10]);
}
