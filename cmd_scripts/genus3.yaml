# The tables of Kozaki and Matsuo, "Scalar multiplications on genus 3 hyperelliptic curves by using
# skew-Frobenius maps", made again. docs/genus3.md explains them.
version: 1

steps:
  - {name: expected, command: read, pdb: genus3/expected.pdb, variable: Runs}
  - {name: counted, command: read, pdb: genus3/counted.pdb, variable: Runs, clock: 520MHz, unit: ms}
  - {name: parts, command: read, pdb: genus3/counted.pdb, variable: Parts, unit: cycles}
  - name: xscale
    command: estimate
    scheme: genus3/powers.csdl
    pdb: [genus3/xscale-naf, xscale/genus3, genus3/xscale-skew-cmr]
    clock: 520MHz
    unit: ms
  - name: x86
    command: estimate
    scheme: genus3/powers.csdl
    pdb: [genus3/x86-naf, x86/genus3, genus3/x86-skew-cmr]

tables:
  - &by-width
    title: 160-bit scalars, by method and width
    from: counted
    where: {bits: 160}
    join: {from: expected, on: [bits, method, w]}
    rows: [method, w]
    values: [expected.additions, additions, expected.doublings, doublings, value]
    labels:
      expected.additions: additions
      additions: counted
      expected.doublings: doublings
      doublings: counted
      value: XScale
    notes:
      - Each expected count is from the paper's formulas. Beside it is the mean that the kernels took over
        1,000 random scalars, tables included.
      - Our table for skew-cmr takes one addition for each entry, which is 2^(w-2) - 1 fewer than the paper's.

  - <<: *by-width
    title: Full-size scalars, by method and width
    where: {bits: 186}
    notes:
      - The formulas take every scalar to fill its bits, and each part of an expansion to have 93. Most are
        shorter, and the leading digit covers several bits, which saves doublings.

  - title: "The predicted gain: additions and doublings together, at the best widths"
    from: [expected, counted]
    where: {bits: [160, 186], step: [expected, counted], best: "yes"}
    rows: [bits, step, method, w]
    values: operations
    baseline: {method: naf, w: 5}
    labels: {step: source}
    reference:
      name: paper
      figures: {160: {expected: {skew-naf: {5: 130.8}, skew-cmr: {3: 131.3}}}}
    notes: The paper predicts a gain of about 32% for 160 bits.

  - title: "The gain in time on an XScale, expansion included"
    from: xscale
    rows: [function, pdb]
    values: value
    digits: 3
    baseline: {pdb: genus3/xscale-naf}
    labels:
      <<: &sizes {function: bits, Short: 160, Full: 186, pdb: method}
      value: ours
      genus3/xscale-naf: naf
      xscale/genus3: skew-naf
      genus3/xscale-skew-cmr: skew-cmr
    reference:
      name: paper
      unit: ms
      figures: {Short: {genus3/xscale-naf: 3.26, xscale/genus3: 2.83}}
    notes: The paper timed its own code on a real PXA270, so the error compares two programs.

  - title: "Where the rest goes: a 160-bit scalar on an XScale"
    from: parts
    where: {bits: 160}
    rows: part
    columns: method
    baseline: {method: naf}
    notes:
      - A count of operations leaves out the maps, the expansion, the recoding, and the rest, which is loops,
        negations and copies.
      - At the predicted gain the paper's 3.26 ms would have become 2.2 ms. It puts the missing 0.6 ms, over
        300,000 cycles, down to an expansion by a general library of long integers.

  - title: Time on x86-64
    from: x86
    rows: [function, pdb]
    values: value
    digits: 3
    baseline: {pdb: genus3/x86-naf}
    labels: {<<: *sizes, genus3/x86-naf: naf, x86/genus3: skew-naf, genus3/x86-skew-cmr: skew-cmr}
