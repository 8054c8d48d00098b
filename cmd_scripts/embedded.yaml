# Three schemes on two old phones' cores, a microcontroller and a small phone's, beside an x86 server.
# The ARM figures are modelled cycles (docs/arm.md), at a clock that is usual for each core.
version: 1

steps:
  - &signatures
    name: x86
    command: estimate
    scheme: [bls, ahnop, groth16]
    function: [Sign, Verify]
    pdb: [x86/bn254, x86/bls12-381]
  - {<<: *signatures, name: cortex-a53, pdb: [cortex-a53/bn254, cortex-a53/bls12-381], clock: 1.2GHz}
  - {<<: *signatures, name: xscale, pdb: [xscale/bn254, xscale/bls12-381], clock: 520MHz}
  - {<<: *signatures, name: arm9, pdb: [arm9/bn254, arm9/bls12-381], clock: 200MHz}
  - {<<: *signatures, name: cortex-m4, pdb: [cortex-m4/bn254, cortex-m4/bls12-381], clock: 168MHz}

tables:
  - title: Time on BN254
    from: &all [x86, cortex-a53, xscale, arm9, cortex-m4]
    where: {pdb: [x86/bn254, cortex-a53/bn254, xscale/bn254, arm9/bn254, cortex-m4/bn254]}
    rows: [scheme, function]
    columns: step
    values: value
    digits: 3

  - title: Time on BLS12-381
    from: *all
    where: {pdb: [x86/bls12-381, cortex-a53/bls12-381, xscale/bls12-381, arm9/bls12-381, cortex-m4/bls12-381]}
    rows: [scheme, function]
    columns: step
    values: value
    digits: 3
