\\ The model of the rv15 databases: group operations from the measured field operations. It needs naf.gp.

PDB_kind = "measured";
PDB_unit = "cycles";
PDB_source = "Verma, Efficient implementations of pairing-based cryptography on embedded systems (RIT, 2015)";
PDB_platform = "Cortex-A15 with NEON";
PDB_clock_hz = 1700 * 10^6;
PDB_date = "2015";
PDB_security_source = "approximate, allowing for the tower number field sieve, which the label Sep predates";
PDB_caveats = {[
  "Field operations and pairings were measured. Group operations and powers are modelled from them.",
  "Short exponents are not split by an endomorphism, so a short power can cost more than a full one."
]};

FIELD_square = FIELD_mul;

\\ Reduction is lazy: several unreduced products in Fp2 share one.
Twist_reduction = 2 * Field_reduction;
Lazy_mul = Twist_mul - Twist_reduction;
Lazy_square = Twist_square - Twist_reduction;

GROUP1_mul = 11 * FIELD_mul;
GROUP1_square = 12 * FIELD_mul;
GROUP2_mul = 11 * Twist_mul + 2 * Lazy_square + 10 * Twist_add + 4 * FIELD_mul;
GROUP2_square = 2 * Lazy_mul + 7 * Lazy_square + 8 * Twist_reduction + 25 * Twist_add + 4 * FIELD_mul;
TARGET_mul = 18 * Lazy_mul + 110 * Twist_add + 6 * Twist_reduction;
TARGET_square = 9 * Lazy_square + 46 * Twist_add + 6 * Twist_reduction;
TARGET_inv = 25 * Lazy_mul + 9 * Lazy_square + 16 * Twist_reduction + 121 * Twist_add + Twist_inv;

GROUP1_short_powers(b, n) = interleaved_naf(b, n, First_width, GROUP1_mul, GROUP1_square);
GROUP2_short_powers(b, n) = interleaved_naf(b, n, Second_width, GROUP2_mul, GROUP2_square);
TARGET_short_powers(b, n) = interleaved_naf(b, n, Target_width, TARGET_mul, TARGET_square);

\\ An endomorphism splits a full exponent into two short ones in the first group, and into four elsewhere.
GROUP1_powers(n) = GROUP1_short_powers(Order / 2, 2 * n);
GROUP2_powers(n) = GROUP2_short_powers(ceil(Order / 4), 4 * n);
TARGET_powers(n) = TARGET_short_powers(ceil(Order / 4), 4 * n);
