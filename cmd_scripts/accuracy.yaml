# Table 2 of the Opcount paper (Abe, Hoshino and Ohkubo, SCIS 2018), made again with the bundled kernels:
# AHNOP, estimated and measured on this machine, on five curves for 256-bit security.
# It needs a C compiler and a few minutes, and is best run with nothing else running.
version: 1

steps:
  - name: bls24
    command: validate
    scheme: ahnop
    function: [KeyGen, Sign, Verify]
    curve: bls24-1089
    set: {n: 10}

  - name: kss32
    command: validate
    scheme: ahnop
    function: [KeyGen, Sign, Verify]
    curve: kss32-861
    set: {n: 10}

  - name: kss36
    command: validate
    scheme: ahnop
    function: [KeyGen, Sign, Verify]
    curve: kss36-798
    set: {n: 10}

  - name: bls42
    command: validate
    scheme: ahnop
    function: [KeyGen, Sign, Verify]
    curve: bls42-687
    set: {n: 10}

  - name: bls48
    command: validate
    scheme: ahnop
    function: [KeyGen, Sign, Verify]
    curve: bls48-581
    set: {n: 10}

tables:
  - title: "AHNOP at 256 bits, estimated and measured on this machine"
    from: [bls24, kss32, kss36, bls42, bls48]
    where: {function: [KeyGen, Sign, Verify]}
    rows: [function, curve]
    values: [estimated, measured, error]
    notes: Each estimate is from prices of single operations, measured in the same run.
