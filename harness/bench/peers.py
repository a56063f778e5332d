"""The libraries that we compare with. Each is optional."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness import processor
from harness.bench import aws_lc
from harness.bench.implementation import ADAPTERS, FIELD_OPERATIONS, Implementation
from harness.errors import BuildError
from harness.tools import host_compiler, run_tool
from limbwright.spec import Curve, Prime, Subject

# No peer has a call for batches, so each works through one an item at a time.
_CURVE = {"variable": "variable", "fixed": "fixed", "batch": "variable"}
_NO_INVERSION = {"mul": "mul", "sqr": "sqr"}
_OPENSSL_ARCHIVE = ("-l:libcrypto.a", "-ldl", "-pthread")
_S2N = "s2n-bignum"
_S2N_PREFIX = f"-DPREFIX={aws_lc.PREFIX}"
_USE_ADX = ("s2n_curve.c", "s2n_field.c", "openssl_p25519.c")


def find(
    subjects: Sequence[Subject], s2n: tuple[str, ...], work: Path
) -> tuple[list[Implementation], list[str]]:
    """The peers that work here, and a line for each that does not. `s2n` is from aws_lc."""
    usable, missing = [], []
    for subject in subjects:
        peers = _of_curve(subject, s2n) if isinstance(subject, Curve) else _of_field(subject, s2n)
        for peer in peers:
            if reason := obstacle(peer, work):
                missing.append(f"{peer.label} for {subject.name}: {reason}")
            else:
                usable.append(peer)
    return usable, missing


def obstacle(peer: Implementation, work: Path) -> str | None:
    """Why the peer cannot take part. Compiling and linking its adapter is the only sure test."""
    if peer.label == _S2N and not peer.libraries:
        return "not built; --aws-lc builds it with cargo"
    on_x86 = processor.architecture() == "x86_64"
    if on_x86 and peer.adapter.name in _USE_ADX and (reason := processor.obstacle("adx_asm")):
        return reason
    try:
        objects = peer.compile(work)
    except BuildError:
        return "its headers are not installed, or do not fit"
    main, program = ADAPTERS / "probe.c", work / "probe"
    try:
        run_tool([*host_compiler(), main, *objects, *peer.libraries, "-o", program])
    except BuildError:
        return "its library is not installed, or lacks these functions"
    return None


def _peer(
    label: str,
    subject: Subject,
    adapter: str,
    operations: Mapping[str, str],
    libraries: tuple[str, ...],
    *flags: str,
) -> Implementation:
    return Implementation(
        label, subject.name, ADAPTERS / adapter, operations, flags, libraries=libraries, peer=True
    )


def _of_curve(curve: Curve, s2n: tuple[str, ...]) -> Iterator[Implementation]:
    if curve.name == "curve25519":
        yield _peer(_S2N, curve, "s2n_curve.c", _CURVE, s2n, _S2N_PREFIX)
        yield _peer("libsodium", curve, "sodium_curve.c", _CURVE, ("-lsodium",))
    if curve.name in ("curve25519", "curve448"):
        which = f"-DCURVE={curve.name.removeprefix('curve')}"
        headers = "-isystem/usr/include/decaf"
        yield _peer("libdecaf", curve, "decaf_curve.c", _CURVE, ("-ldecaf",), which, headers)
        yield _peer("OpenSSL", curve, "openssl_curve.c", _CURVE, ("-lcrypto",), which)
        yield _peer("nettle", curve, "nettle_curve.c", _CURVE, ("-lhogweed", "-lnettle"), which)


def _of_field(prime: Prime, s2n: tuple[str, ...]) -> Iterator[Implementation]:
    if prime.name in ("p25519", "p384", "p521"):
        which = f"-DPRIME={prime.name.removeprefix('p')}"
        yield _peer(_S2N, prime, "s2n_field.c", FIELD_OPERATIONS, s2n, _S2N_PREFIX, which)
    if prime.name == "p25519":
        yield _peer("OpenSSL", prime, "openssl_p25519.c", _NO_INVERSION, _OPENSSL_ARCHIVE)
    if prime.name == "p448":
        adapter = "goldilocks_p448.c"
        yield _peer("OpenSSL", prime, adapter, _NO_INVERSION, _OPENSSL_ARCHIVE, "-DPREFIX=gf_")
        decaf = ("-l:libdecaf.a",)
        yield _peer("libdecaf", prime, adapter, _NO_INVERSION, decaf, "-DPREFIX=gf_448_")

    p, word = prime.modulus, 2**64
    limbs = ",".join(hex((p >> at) % word) for at in range(0, p.bit_length(), 64))
    modulus, inverse = f"-DMODULUS={limbs}", f"-DMONTGOMERY={pow(-p, -1, word):#x}"
    yield _peer("GMP", prime, "gmp_field.c", FIELD_OPERATIONS, ("-lgmp",), modulus)
    yield _peer("GMP REDC", prime, "gmp_field.c", _NO_INVERSION, ("-lgmp",), modulus, inverse)
