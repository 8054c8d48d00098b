\\ What the published databases share. It is loaded last, after a model that gives, for each group X,
\\ X_powers(n) and X_short_powers(b, n): the cost of a product of n >= 1 powers, full or of b bits.

pairing_batch(n) = if(n, n * Miller_Loop + Final_Exponentiation + (n - 1) * TARGET_mul, 0);

GROUP1_batch(n, m) = if(n, GROUP1_powers(n), 0) + m * GROUP1_mul;
GROUP2_batch(n, m) = if(n, GROUP2_powers(n), 0) + m * GROUP2_mul;
TARGET_batch(n, m) = if(n, TARGET_powers(n), 0) + m * TARGET_mul;

GROUP1_bitexp(b, n, m) = if(b && n, GROUP1_short_powers(b, n), 0) + m * GROUP1_mul;
GROUP2_bitexp(b, n, m) = if(b && n, GROUP2_short_powers(b, n), 0) + m * GROUP2_mul;
TARGET_bitexp(b, n, m) = if(b && n, TARGET_short_powers(b, n), 0) + m * TARGET_mul;

GROUP1_inv = 0;
GROUP2_inv = 0;
GROUP1_div = GROUP1_mul;
GROUP2_div = GROUP2_mul;
TARGET_div = TARGET_mul + TARGET_inv;

\\ A compressed point is its x and a sign, which needs a byte of its own only if x has no bit to spare.
\\ Target elements are not compressed.
Field_bytes = ceil(PDB_field_bits / 8);
Sign_bytes = (PDB_field_bits % 8 == 0);
PDB_element_bytes = {[
  ["GROUP1", Field_bytes + Sign_bytes, 2 * Field_bytes],
  ["GROUP2", ExtDeg * Field_bytes + Sign_bytes, 2 * ExtDeg * Field_bytes],
  ["TARGET", EmbDeg * Field_bytes, EmbDeg * Field_bytes],
  ["INTEGER", ceil(Order / 8), ceil(Order / 8)]
]};
