\\ A product of n powers with b-bit exponents by interleaved NAFs of width w, where an addition costs A and a
\\ doubling D. Each base has its own table of odd multiples, and all share the doublings.
interleaved_naf(b, n, w, A, D) = {
  my(table = if(w == 2, 0, D + (2^(w - 2) - 1) * A));
  n * (table + A * b / (w + 1)) + (b + 1/2) * D;
};
