/* Products in the field, by the comb methods of Yoshitomi, Takagi, Kiyomoto and Tanaka.
 *
 * A comb takes coefficient j of every word of b, adds those multiples of a t^j at whole words, and only then
 * shifts. The plain one does so for all words and all j. The improved one (their Algorithm 5) leaves out the
 * last word once its coefficients are spent: for m = 97 in 32-bit words, after the first.
 */

#define COMB_WORDS WORDS(FIELD_M + LIMB_BITS - 1) /* of a t^j */

/* Add to c what the coefficients `first` to `last` - 1 of b's lowest n words give.
 *
 * `multiples` holds 0, a t^j and -a t^j, so that a coefficient selects one with no branch.
 */
INLINE void comb_teeth(word *c, word multiples[3][COMB_WORDS], const field *b, int n, unsigned first,
                       unsigned last) {
    _Pragma("GCC unroll 1") for (unsigned j = first; j < last; j++) {
        EACH_WORD(i, n) {
            const word *multiple = multiples[word_coefficient(b->w[i], j)];
            EACH_WORD(k, COMB_WORDS) c[i + k] = word_add(c[i + k], multiple[k]);
        }
        word below = {0, 0};
        EACH_WORD(k, COMB_WORDS) {
            word shifted = word_across(below, multiples[1][k], LIMB_BITS - 1);
            below = multiples[1][k];
            multiples[1][k] = shifted, multiples[2][k] = word_neg(shifted);
        }
    }
}

NOINLINE void field_mul(field *r, const field *a, const field *b) {
    word c[FIELD_WORDS + COMB_WORDS - 1], multiples[3][COMB_WORDS];
    EACH_WORD(k, (int)COUNT(c)) c[k] = (word){0, 0};
    EACH_WORD(k, COMB_WORDS) {
        word start = k < FIELD_WORDS ? a->w[k] : (word){0, 0};
        multiples[0][k] = (word){0, 0}, multiples[1][k] = start, multiples[2][k] = word_neg(start);
    }
    unsigned whole = FIELD_IMPROVED_COMB ? FIELD_TOP_BITS : LIMB_BITS;
    comb_teeth(c, multiples, b, FIELD_WORDS, 0, whole);
    comb_teeth(c, multiples, b, FIELD_WORDS - 1, whole, LIMB_BITS);
    field_reduce(r, c, 2 * FIELD_M - 1);
}

/* In characteristic three a square is no cheaper than a product. */
INLINE void field_sqr(field *r, const field *a) { field_mul(r, a, a); }
