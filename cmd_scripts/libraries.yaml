# Which library for this scheme? The bundled databases of blst, gnark-crypto, arkworks and mcl were measured on
# one machine in one run. For a scheme of your own, copy this file and change `scheme` and `function`.
version: 1

steps:
  - name: bls12-381
    command: estimate
    scheme: [bls, bbs, kzg, groth16]
    pdb: [blst/bls12-381, gnark/bls12-381, arkworks/bls12-381, mcl/bls12-381]

  - name: bn254
    command: estimate
    scheme: [bls, bbs, kzg, groth16]
    pdb: [gnark/bn254, arkworks/bn254, mcl/bn254]

tables:
  - title: BLS12-381, on one thread
    from: bls12-381
    rows: [scheme, function]
    columns: pdb
    values: value
    digits: 3
    labels: {blst/bls12-381: blst, gnark/bls12-381: gnark, arkworks/bls12-381: arkworks, mcl/bls12-381: mcl}

  - title: BN254, on one thread
    from: bn254
    rows: [scheme, function]
    columns: pdb
    values: value
    digits: 3
    labels: {gnark/bn254: gnark, arkworks/bn254: arkworks, mcl/bn254: mcl}
