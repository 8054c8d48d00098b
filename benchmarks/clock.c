/* Prints the core's cycles in a nanosecond: the best pace of additions that each wait for the last. */
#include <stdio.h>
#include <time.h>

enum { PASSES = 200, ROUNDS = 2000, ADDITIONS = 100 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(void) {
    double best = 0;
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
        double pace = ROUNDS * ADDITIONS / (now() - start);
        if (pace > best) best = pace;
    }
    printf("%f\n", best);
}
