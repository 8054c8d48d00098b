/* Time one operation of blst: `peer NAME SIZE ROUNDS` prints nanoseconds a round. Inputs cycle. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "blst.h"

enum { POOL = 64, LONGEST = 4096 };

static blst_p1_affine p[LONGEST];
static blst_p2_affine q[LONGEST];
static blst_fp12 t[POOL];
static byte scalars[LONGEST][32], p_encoded[POOL][48], q_encoded[POOL][96];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* blst has no power in the target group, so this is the plain one: windows of four bits, cyclotomic squares. */
static void target_power(blst_fp12 *r, const blst_fp12 *a, const byte *scalar) {
    blst_fp12 table[16] = {*blst_fp12_one()};
    for (int i = 1; i < 16; i++) blst_fp12_mul(&table[i], &table[i - 1], a);
    *r = table[scalar[31] >> 4];
    for (int i = 62; i >= 0; i--) {
        int digit = scalar[i / 2] >> i % 2 * 4 & 15;
        for (int j = 0; j < 4; j++) blst_fp12_cyclotomic_sqr(r, r);
        if (digit) blst_fp12_mul(r, r, &table[digit]);
    }
}

static void make_inputs(size_t n) {
    blst_p1 a = *blst_p1_generator();
    blst_p2 b = *blst_p2_generator();
    for (size_t i = 0; i < n; i++) {
        for (int j = 0; j < 32; j++) scalars[i][j] = (byte)(rand() % (j == 31 ? 0x73 : 256));
        blst_p1_double(&a, &a), blst_p1_add(&a, &a, blst_p1_generator()), blst_p1_to_affine(&p[i], &a);
        blst_p2_double(&b, &b), blst_p2_add(&b, &b, blst_p2_generator()), blst_p2_to_affine(&q[i], &b);
    }
    blst_miller_loop(&t[0], q, p), blst_final_exp(&t[0], &t[0]);
    for (int i = 0; i < POOL; i++) {
        if (i) blst_fp12_sqr(&t[i], &t[i - 1]);
        blst_p1_affine_compress(p_encoded[i], &p[i]), blst_p2_affine_compress(q_encoded[i], &q[i]);
    }
}

static void run(const char *name, size_t n, size_t i, void *scratch) {
    static const byte tag[] = "OPCOUNT-V01";
    blst_p1 a;
    blst_p2 b;
    blst_fp12 f;
    size_t first = i * n % (n > POOL ? n : POOL);
    const blst_p1_affine *ps[] = {&p[first], NULL};
    const blst_p2_affine *qs[] = {&q[first], NULL};
    const byte *ss[] = {scalars[first], NULL};
    i %= POOL;
#define IS(text) (strcmp(name, text) == 0)
    if (IS("TARGET_mul"))
        blst_fp12_mul(&f, &t[i], &t[POOL - 1 - i]);
    else if (IS("pairing_batch"))
        blst_miller_loop_n(&f, qs, ps, n), blst_final_exp(&f, &f);
    else if (IS("GROUP1_batch") && n == 1)
        blst_p1_from_affine(&a, &p[i]), blst_p1_mult(&a, &a, scalars[i], 255);
    else if (IS("GROUP2_batch") && n == 1)
        blst_p2_from_affine(&b, &q[i]), blst_p2_mult(&b, &b, scalars[i], 255);
    else if (IS("TARGET_batch"))
        target_power(&f, &t[i], scalars[i]);
    else if (IS("GROUP1_batch"))
        blst_p1s_mult_pippenger(&a, ps, n, ss, 255, scratch);
    else if (IS("GROUP2_batch"))
        blst_p2s_mult_pippenger(&b, qs, n, ss, 255, scratch);
    else if (IS("GROUP1_hash"))
        blst_hash_to_g1(&a, scalars[i], 32, tag, sizeof tag - 1, NULL, 0);
    else if (IS("GROUP2_hash"))
        blst_hash_to_g2(&b, scalars[i], 32, tag, sizeof tag - 1, NULL, 0);
    else if (IS("GROUP1_member") && blst_p1_affine_in_g1(&p[i]))
        return;
    else if (IS("GROUP2_member") && blst_p2_affine_in_g2(&q[i]))
        return;
    else if (IS("TARGET_member") && blst_fp12_in_group(&t[i]))
        return;
    else if (IS("GROUP1_decompress") && blst_p1_uncompress(&p[i], p_encoded[i]) == BLST_SUCCESS)
        return;
    else if (IS("GROUP2_decompress") && blst_p2_uncompress(&q[i], q_encoded[i]) == BLST_SUCCESS)
        return;
    else
        exit(1);
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    size_t n = strtoul(arguments[2], NULL, 10), rounds = strtoul(arguments[3], NULL, 10);
    if (n > LONGEST) return 2;
    void *scratch = malloc(blst_p2s_mult_pippenger_scratch_sizeof(LONGEST));
    make_inputs(n > POOL ? n : POOL);
    double best = 0;
    for (size_t pass = 0; pass < 5; pass++) {
        double start = now();
        for (size_t i = 0; i < rounds; i++) run(arguments[1], n, pass * rounds + i, scratch);
        double time = (now() - start) / (double)rounds;
        if (pass == 0 || time < best) best = time;
    }
    printf("%f\n", best);
}
