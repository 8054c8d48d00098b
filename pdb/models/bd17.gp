\\ The model of the bd17 databases, in products of 32-bit words. It needs naf.gp.

PDB_kind = "theoretical";
PDB_unit = "word-mul";
PDB_source = "Barbulescu and Duquesne, Updating key size estimations for pairings (ePrint 2017/334)";
PDB_date = "2017-04";
PDB_security = min(Target_Field_Security, Order / 2);
PDB_security_source = "the lesser of Barbulescu and Duquesne's figure for the target field and Order/2";
PDB_caveats = {[
  "Only products of 32-bit words are counted. The Opcount paper labels these figures as clocks.",
  "Short exponents are not split by an endomorphism, so a short power can cost more than a full one."
]};

FIELD_square = FIELD_mul;
FIELD_inv = 6 * FIELD_mul;

\\ Points are affine. A doubling has one square more than an addition.
GROUP1_mul = FIELD_inv + 2 * FIELD_mul + FIELD_square;
GROUP1_square = GROUP1_mul + FIELD_square;
GROUP2_mul = Twist_inv + 2 * Twist_mul + Twist_square;
GROUP2_square = GROUP2_mul + Twist_square;

\\ One table of every combination of the bases' w-bit digits.
joint_table(b, n, w, A, D) = (2^(n*w) - n - 1 + (ceil(b / w) - 1) * (1 - 2^(-n*w))) * A + (b - 1) * D;

\\ Pippenger's buckets, with c-bit digits. This is our addition, and changes no published figure.
pippenger(b, n, c, A, D) = ceil(b / c) * (n + 2^c) * A + b * D;

cheapest_powers(b, n, A, D) = {
  my(least = oo);
  for(w = 2, 6, least = min(least, interleaved_naf(b, n, w, A, D)));
  for(w = 1, min(6, 16 \ n), least = min(least, joint_table(b, n, w, A, D)));
  for(c = 2, 24, least = min(least, pippenger(b, n, c, A, D)));
  least;
};

GROUP1_short_powers(b, n) = cheapest_powers(b, n, GROUP1_mul, GROUP1_square);
GROUP2_short_powers(b, n) = cheapest_powers(b, n, GROUP2_mul, GROUP2_square);
TARGET_short_powers(b, n) = cheapest_powers(b, n, TARGET_mul, TARGET_square);

\\ An endomorphism of degree d splits a full exponent into d short ones.
Split_degree = eulerphi(EmbDeg);
GROUP1_powers(n) = GROUP1_short_powers(Order / 2, 2 * n);
GROUP2_powers(n) = GROUP2_short_powers(Order / Split_degree, Split_degree * n);
TARGET_powers(n) = TARGET_short_powers(Order / Split_degree, Split_degree * n);
