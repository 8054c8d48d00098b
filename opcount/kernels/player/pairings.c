/* Operations on pairs of points, and how the values of a pairing-friendly curve enter and leave slots. */

static void op_GROUP2_prepare(instruction *in) { pairing_prepare(slot(in, 0), slot(in, 1)); }

static void op_pairing_batch(instruction *in) {
    pairing_product(slot(in, 0), &(pairs){.p = pointers(in, 1), .q = pointers(in, 2), .n = length(in, 1)});
    set_sizes(in, length(in, 1), 0, 0);
}

static void op_pairing_prepared(instruction *in) {
    pairs all = {.fixed_p = pointers(in, 1), .fixed_q = pointers(in, 2), .k = length(in, 1)};
    all.p = pointers(in, 3), all.q = pointers(in, 4), all.n = length(in, 3);
    pairing_product(slot(in, 0), &all);
    set_sizes(in, (uint32_t)(all.n + all.k), (uint32_t)all.k, 0);
}

static const size_t slot_sizes[KIND_COUNT] = {
    [KIND_INTEGER] = sizeof(fr),
    [KIND_BYTES] = 1,
    [KIND_BOOL] = 1,
    [KIND_HASH] = sizeof(sha256),
    [KIND_GROUP1] = sizeof(group1),
    [KIND_GROUP2] = sizeof(group2),
    [KIND_TARGET] = sizeof(target),
    [KIND_GROUP1_ENCODED] = GROUP1_ENCODED_BYTES,
    [KIND_GROUP2_ENCODED] = GROUP2_ENCODED_BYTES,
    [KIND_TARGET_ENCODED] = TARGET_ENCODED_BYTES,
    [KIND_GROUP1_TABLE] = sizeof(group1_table),
    [KIND_GROUP2_TABLE] = sizeof(group2_table),
    [KIND_TARGET_TABLE] = sizeof(target_table),
    [KIND_PREPARED] = sizeof(prepared),
};

static void start_kernels(void) {
    if (!banks[KIND_TARGET].count) return;
    group1 p;
    group2 q;
    group1_from_affine(&p, &group1_generator);
    group2_from_affine(&q, &group2_generator);
    pairing_product(&target_generator,
                    &(pairs){.p = &(const group1 *){&p}, .q = &(const group2 *){&q}, .n = 1});
}

/* A sign, then a magnitude. */
static void set_scalar(void *to, const byte *data, size_t size) {
    fr_read_reducing(to, data + 1, size - 1);
    if (data[0]) fr_neg(to, to);
}

static void reply_value(uint32_t index, uint32_t kind, const void *value) {
    byte scalar[FR_BYTES];
    switch (kind) {
    case KIND_INTEGER: fr_write(scalar, value), reply(REPLY_VALUE, index, scalar, sizeof scalar); break;
    case KIND_GROUP1: group1_reply(index, value); break;
    case KIND_GROUP2: group2_reply(index, value); break;
    case KIND_TARGET: target_reply(index, value); break;
    default: reply(REPLY_VALUE, index, value, slot_sizes[kind]);
    }
}
