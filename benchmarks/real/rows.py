"""The rows of the table: which function of which package stands beside which function of a bundled scheme.

They were chosen before any was measured. A row is never dropped for its error.
"""

import platform
from collections.abc import Mapping
from typing import NamedTuple


class Row(NamedTuple):
    label: str
    flow: str
    """What the driver is asked to run."""
    call: str
    """The name under which the driver times it."""
    scheme: str
    function: str
    remark: str = ""
    """What the package's source does otherwise than the scheme."""
    stated: str | None = None
    """A function of the package's file in schemes/ that states that work."""


class Package(NamedTuple):
    tool: str
    library: str
    """The library whose player gives the yardstick, and the prices unless there is a `database`."""
    curve: str
    rows: list[Row]
    database: str | None = None
    """A file in databases/, for a library that has no player. The driver times the operations in it."""
    options: Mapping[str, str] | None = None
    """For the player, so that it runs the same code as the package."""


_TWO_LOOPS = "two Miller loops that share no squarings"
_NO_LINES = f"{_TWO_LOOPS}, and no prepared lines"
_GENERATORS = "hashes the generators on every call"
_FERMAT = "inverts by Fermat's method"
_SOLVES = "also solves for the wires"

# fmt: off
PACKAGES = {
    "blst": Package("cargo", "blst", "bls12-381", [
        Row("`min_sig`: key", "min-sig", "key", "bls", "KeyGen", f"derives the key by HKDF, and {_FERMAT}"),
        Row("`min_sig`: sign", "min-sig", "sign", "bls", "Sign", _FERMAT),
        Row("`min_sig`: verify", "min-sig", "verify", "bls", "Verify", _NO_LINES),
        Row("`min_sig`: aggregate 64", "min-sig-many", "aggregate", "bls", "Aggregate",
            "adds affine points, where the price is for projective ones"),
        Row("`min_sig`: verify an aggregate of 64", "min-sig-many", "verify", "bls", "VerifyAggregate"),
        Row("`min_sig`: verify a batch of 64", "min-sig-many", "batch", "bls", "VerifyBatch",
            "weights each signature apart, with no MSM", "VerifyMultiple"),
        Row("`min_pk`: key", "min-pk", "key", "bls_eth", "KeyGen", f"derives the key by HKDF, and {_FERMAT}"),
        Row("`min_pk`: sign", "min-pk", "sign", "bls_eth", "Sign", _FERMAT),
        Row("`min_pk`: verify", "min-pk", "verify", "bls_eth", "Verify", _TWO_LOOPS),
        Row("`min_pk`: verify 64 on one message", "min-pk-many", "fast", "bls_eth", "FastAggregateVerify",
            _TWO_LOOPS),
        Row("`min_pk`: verify an aggregate of 64", "min-pk-many", "verify", "bls_eth", "AggregateVerify"),
    ]),
    "c-kzg": Package("cargo", "blst", "bls12-381", [
        Row("commit to a blob", "blob", "commit", "eip4844", "BlobToCommitment",
            "parses the blob, and makes the bases affine"),
        Row("prove", "blob", "prove", "eip4844", "ComputeProof", "the same, and inverts two batches"),
        Row("verify", "blob", "verify", "eip4844", "VerifyProof", _TWO_LOOPS),
    ]),
    "zkryptium": Package("cargo", "blst", "bls12-381", [
        Row("sign 10 messages", "bbs", "sign", "bbs_cfrg", "Sign", _GENERATORS, "SignAnew"),
        Row("verify", "bbs", "verify", "bbs_cfrg", "Verify", _GENERATORS, "VerifyAnew"),
        Row("prove, disclosing 5", "bbs", "prove", "bbs_cfrg", "Prove", _GENERATORS, "ProveAnew"),
        Row("verify the proof", "bbs", "verify-proof", "bbs_cfrg", "VerifyProof", _GENERATORS,
            "VerifyProofAnew"),
    ], "bls12_381_plus.pdb"),
    "ark-groth16": Package("cargo", "arkworks", "bn254", [
        Row("prove, dense", "dense", "prove", "groth16", "Prove"),
        Row("prove, 90% bits", "bits", "prove", "groth16", "Prove"),
        Row("prove SHA-256", "sha256", "prove", "groth16", "Prove"),
        Row("verify", "dense", "verify", "groth16", "Verify"),
    ]),
    "gnark": Package("go", "gnark", "bn254", [
        Row("Groth16: prove, dense", "dense", "prove", "groth16", "Prove", _SOLVES),
        Row("Groth16: prove, 90% bits", "bits", "prove", "groth16", "Prove", _SOLVES),
        Row("Groth16: prove SHA-256", "sha256", "prove", "groth16", "Prove",
            "the same, and skips the wires that a matrix lacks"),
        Row("Groth16: verify", "dense", "verify", "groth16", "Verify",
            f"`MultiExp` on two points, {_NO_LINES}"),
        Row("PLONK: prove", "plonk", "prove", "plonk", "Prove",
            "a tenth commitment, and the circuit's transforms on every call", "ProveFromTrace"),
        Row("PLONK: verify", "plonk", "verify", "plonk", "Verify",
            "five calls of `MultiExp` and a power, for one MSM", "VerifyInSteps"),
    ]),
    "secp256k1-sys": Package("cargo", "libsecp256k1", "secp256k1", [
        Row("ECDSA: key", "ecdsa", "key", "ecdsa", "KeyGen"),
        Row("ECDSA: sign", "ecdsa", "sign", "ecdsa", "Sign",
            "derives its nonce by RFC 6979's HMACs, and inverts it in constant time"),
        Row("ECDSA: verify", "ecdsa", "verify", "ecdsa", "Verify", "compares with no inversion"),
    ]),
    "frost-secp256k1": Package("cargo", "libsecp256k1", "secp256k1", [
        Row("commit", "frost", "commit", "frost", "Commit", "leaves its points projective"),
        Row("sign, 3 of 5", "frost", "sign", "frost", "Sign", "inverts for each point that it hashes",
            "SignProjective"),
        Row("aggregate", "frost", "aggregate", "frost", "Aggregate", "the same, and verifies the result",
            "AggregateAndVerify"),
        Row("verify", "frost", "verify", "frost", "Verify", "three powers apart, one by the cofactor 1",
            "VerifyWithCofactor"),
    ], "k256.pdb"),
    "bulletproofs": Package("cargo", "dalek", "ristretto255", [
        Row("prove 64 bits", "range", "prove", "bulletproofs", "Prove",
            "also commits to the value, and uses no tables", "CommitAndProve"),
        Row("verify", "range", "verify", "bulletproofs", "Verify", "decodes 17 points, and inverts twice",
            "DecodeAndVerify"),
    # Its dalek 4 has AVX-512 only on nightly Rust.
    ], options={"backend": "simd" if platform.machine() == "x86_64" else "auto"}),
}
# fmt: on
