# Tables 2, 3 and 4 of the Opcount paper (Abe, Hoshino and Ohkubo, SCIS 2018), worked out from our own
# schemes and databases. Every figure under `figures` is the paper's, as printed.
version: 1

steps:
  - name: measured-curves
    command: estimate
    scheme: ahnop
    function: [KeyGen, Sign, Verify]
    pdb: [kiyo17/bls24, kiyo17/kss32, kiyo17/kss36, kiyo17/bls42, kiyo17/bls48]
    set: {n: 10}

  - name: verifiers
    command: estimate
    scheme: ahnop
    function: [Verify, VerifyG1Batch, VerifyBatch]
    pdb: [bd17/kss18-128, bd17/kss16-128, bd17/bls12-128, bd17/bn-128]
    set: {n: 10}

  - name: at-128-bits
    command: estimate
    scheme: [ahnop, jr, kpw]
    function: [KeyGen, Sign, VerifyBatch]
    pdb: bd17/kss16-128
    set: {n: 10}

  - name: at-192-bits
    command: estimate
    scheme: [jr, kpw]
    function: [KeyGen, Sign, VerifyBatch]
    pdb: bd17/bls24-192
    set: {n: 10}

tables:
  - title: "Table 2: AHNOP at 256 bits, estimated and measured"
    from: measured-curves
    rows: [function, pdb]
    labels: {value: ours}
    digits: 5
    reference:
      - name: paper
        unit: Mclk
        truncated: true
        figures:
          KeyGen: {kiyo17/bls24: 941, kiyo17/kss32: 1094, kiyo17/kss36: 777, kiyo17/bls42: 958, kiyo17/bls48: 550}
          Sign: {kiyo17/bls24: 901, kiyo17/kss32: 1008, kiyo17/kss36: 720, kiyo17/bls42: 860, kiyo17/bls48: 503}
          Verify: {kiyo17/bls24: 3927, kiyo17/kss32: 4149, kiyo17/kss36: 3802, kiyo17/bls42: 3349, kiyo17/bls48: 2334}
      - name: measured
        unit: Mclk
        truncated: true
        figures:
          KeyGen: {kiyo17/bls24: 944, kiyo17/kss32: 1098, kiyo17/kss36: 782, kiyo17/bls42: 1005, kiyo17/bls48: 553}
          Sign: {kiyo17/bls24: 903, kiyo17/kss32: 1005, kiyo17/kss36: 723, kiyo17/bls42: 890, kiyo17/bls48: 503}
          Verify: {kiyo17/bls24: 3934, kiyo17/kss32: 4152, kiyo17/kss36: 3827, kiyo17/bls42: 3356, kiyo17/bls48: 2337}
    notes: The paper gives its estimate, and the time that its authors measured.

  - title: "Table 3: AHNOP's three verifiers on bd17's 128-bit curves"
    from: verifiers
    rows: pdb
    columns: function
    labels:
      pdb: curve
      bd17/kss18-128: KSS-18
      bd17/kss16-128: KSS-16
      bd17/bls12-128: BLS-12
      bd17/bn-128: BN
      VerifyG1Batch: G1Batch
      VerifyBatch: Batch
    reference:
      name: paper
      unit: Mword-mul
      truncated: true
      figures:
        bd17/kss18-128: {Verify: 111.9, VerifyG1Batch: 46.6, VerifyBatch: 40.3}
        bd17/kss16-128: {Verify: 97.1, VerifyG1Batch: 38.7, VerifyBatch: 35.6}
        bd17/bls12-128: {Verify: 141.8, VerifyG1Batch: 70.5, VerifyBatch: 57.0}
        bd17/bn-128: {Verify: 207.3, VerifyG1Batch: 103.7, VerifyBatch: 82.4}
    notes: &word-products The paper labels these figures as clocks; they are 32-bit word products.

  - title: "Table 4: signatures on bd17's KSS-16 (128 bits) and BLS-24 (192)"
    from: [at-128-bits, at-192-bits]
    rows: [pdb, scheme]
    columns: function
    labels: {pdb: curve, bd17/kss16-128: KSS-16, bd17/bls24-192: BLS-24, VerifyBatch: Batch}
    reference:
      name: paper
      unit: Mword-mul
      truncated: true
      figures:
        bd17/kss16-128:
          ahnop: {KeyGen: 18.1, Sign: 14.8, VerifyBatch: 35.6}
          jr: {KeyGen: 14.1, Sign: 6.3, VerifyBatch: 19.1}
          kpw: {KeyGen: 13.1, Sign: 7.0, VerifyBatch: 21.0}
        bd17/bls24-192:
          jr: {KeyGen: 59.6, Sign: 27.9, VerifyBatch: 109.9}
          kpw: {KeyGen: 55.0, Sign: 30.6, VerifyBatch: 121.1}
    notes:
      - *word-products
      - >-
        JR and KPW differ because the paper's KeyGen also draws generators, its Sign takes each power of a
        message element on its own, and its KPW verifier pairs eleven message elements.
