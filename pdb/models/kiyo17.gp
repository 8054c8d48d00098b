\\ The model of the kiyo17 databases. The library has no multi-exponentiation, so n powers are taken one by
\\ one and multiplied, and a power costs in proportion to its exponent's length.

PDB_kind = "measured";
PDB_unit = "cycles";
PDB_source = "Abe, Hoshino and Ohkubo's measurements for the Opcount paper";
PDB_library = "that of Kiyomura et al. (ACNS 2017)";
PDB_platform = "Xeon E5-2699 v4";
PDB_clock_hz = 2200 * 10^6;
PDB_compiler = "gcc 6.3";
PDB_security = Sep;
PDB_security_source = "Kiyomura et al. (ACNS 2017), allowing for the extended tower number field sieve";
PDB_caveats = {[
  "Single operations were measured. A product of n powers is priced as n separate powers.",
  "A short power is priced in proportion to its exponent's length; none was measured."
]};

GROUP1_short_powers(b, n) = n * GROUP1_pow * b / Order + (n - 1) * GROUP1_mul;
GROUP2_short_powers(b, n) = n * GROUP2_pow * b / Order + (n - 1) * GROUP2_mul;
TARGET_short_powers(b, n) = n * TARGET_pow * b / Order + (n - 1) * TARGET_mul;

GROUP1_powers(n) = GROUP1_short_powers(Order, n);
GROUP2_powers(n) = GROUP2_short_powers(Order, n);
TARGET_powers(n) = TARGET_short_powers(Order, n);
