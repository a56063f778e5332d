"""The libraries that we compare with. Each is optional."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from limbwright.bench import processor
from limbwright.bench.implementation import (
    ADAPTERS,
    GROUP_OPERATIONS,
    PRODUCTS,
    SUMS,
    Implementation,
    as_named,
)
from limbwright.bench.s2n_bignum import Archives
from limbwright.bench.toolchain import ToolError, compile_c
from limbwright.maths.digits import bytes_for
from limbwright.spec import Curve, Library, Prime, Scalars, Subject
from limbwright.spec.groups import GroupCurve

# No peer has a call for batches, so each works through one an item at a time.
_CURVE = {"variable": "variable", "fixed": "fixed", "batch": "variable"}
_FIELD = as_named((*PRODUCTS, "inv"))
_NO_INVERSION = as_named(PRODUCTS)
_OPENSSL_ARCHIVE = ("-l:libcrypto.a", "-ldl", "-pthread")
_S2N = "s2n-bignum"
_USE_ADX = ("s2n_curve.c", "s2n_field.c", "s2n_group.c", "openssl_p25519.c")

# Peers go by what a subject is, whatever a spec calls it.
_P25519, _P448 = 2**255 - 19, 2**448 - 2**224 - 1
_P256, _P384 = 2**256 - 2**224 + 2**192 + 2**96 - 1, 2**384 - 2**128 - 2**96 + 2**32 - 1
# The end of its functions' names, whether they use Montgomery form, and its rarer operations.
_S2N_PRIMES = {
    _P25519: ("p25519", False, ("inv", "sqrt")),
    _P256: ("p256", True, ("inv",)),
    _P384: ("p384", True, ("inv",)),
    2**521 - 1: ("p521", False, ("inv",)),
    2**256 - 2**32 - 977: ("p256k1", False, ()),
}
# By the catalogue's curve that has the same numbers: OpenSSL's name, and s2n-bignum's function.
_NAMED_GROUPS = {
    "nistp224": ("NID_secp224r1", None),
    "nistp256": ("NID_X9_62_prime256v1", "p256_montjscalarmul"),
    "nistp384": ("NID_secp384r1", "p384_montjscalarmul"),
    "nistp521": ("NID_secp521r1", "p521_jscalarmul"),
}
_RFC_7748: Mapping[tuple[object, ...], int] = {
    (_P25519, 486662, 9, Scalars(8, 251, 251)): 25519,
    (_P448, 156326, 5, Scalars(4, 445, 445)): 448,
}


def obstacle(peer: Implementation, work: Path) -> str | None:
    """Why the peer cannot take part. Compiling and linking its adapter is the only sure test."""
    if peer.label == _S2N and not peer.libraries:
        return "no archive was given; see --help"
    on_x86 = processor.architecture() == "x86_64"
    if on_x86 and peer.adapter.name in _USE_ADX and (reason := processor.obstacle("adx_asm")):
        return reason
    try:
        objects = peer.compile(work)
    except ToolError:
        return "its headers are not installed, or do not fit"
    try:
        compile_c(ADAPTERS / "probe.c", *objects, *peer.libraries, "-o", work / "probe")
    except ToolError:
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


def of_curve(curve: Curve, s2n: Archives) -> Iterator[Implementation]:
    number = _RFC_7748.get(
        (curve.prime.modulus, curve.constants.get("A"), curve.base, curve.scalars)
    )
    if number == 25519:
        yield _peer(_S2N, curve, "s2n_curve.c", _CURVE, s2n.paths, f"-DPREFIX={s2n.prefix}")
        yield _peer("libsodium", curve, "sodium_curve.c", _CURVE, ("-lsodium",))
    if number:
        which, headers = f"-DCURVE={number}", "-isystem/usr/include/decaf"
        yield _peer("libdecaf", curve, "decaf_curve.c", _CURVE, ("-ldecaf",), which, headers)
        yield _peer("OpenSSL", curve, "openssl_curve.c", _CURVE, ("-lcrypto",), which)
        yield _peer("nettle", curve, "nettle_curve.c", _CURVE, ("-lhogweed", "-lnettle"), which)


def _s2n_flags(p: int, s2n: Archives) -> list[str]:
    name, is_montgomery, _ = _S2N_PRIMES[p]
    flags = [f"-DPREFIX={s2n.prefix}", f"-DPRIME={name}", f"-DBITS={p.bit_length()}"]
    return flags + ["-DMONTGOMERY"] * is_montgomery


def of_group(curve: GroupCurve, s2n: Archives) -> Iterator[Implementation]:
    p, library = curve.prime.modulus, Library()
    for name, (in_openssl, function) in _NAMED_GROUPS.items():
        known = library.find(name)
        if (known.prime.modulus, known.facts()) != (p, curve.facts()):
            continue
        flags, operations = (f"-DCURVE={in_openssl}", f"-DSIZE={bytes_for(p)}"), GROUP_OPERATIONS
        yield _peer(
            "OpenSSL", curve, "openssl_group.c", as_named(operations), ("-lcrypto",), *flags
        )
        if function:
            own = *_s2n_flags(p, s2n), f"-DFUNCTION={function}"
            yield _peer(_S2N, curve, "s2n_group.c", as_named(["mul"]), s2n.paths, *own)


def of_field(prime: Prime, s2n: Archives) -> Iterator[Implementation]:
    p, word = prime.modulus, 2**64
    if p in _S2N_PRIMES:
        rarer = _S2N_PRIMES[p][2]
        flags = *_s2n_flags(p, s2n), *(f"-DHAS_{each.upper()}" for each in rarer)
        operations = as_named((*PRODUCTS, *SUMS, *rarer))
        yield _peer(_S2N, prime, "s2n_field.c", operations, s2n.paths, *flags)
    if p == _P256:
        operations = as_named((*PRODUCTS, *SUMS))
        yield _peer("OpenSSL", prime, "openssl_p256.c", operations, _OPENSSL_ARCHIVE)
    if p == _P25519:
        yield _peer("OpenSSL", prime, "openssl_p25519.c", _NO_INVERSION, _OPENSSL_ARCHIVE)
    if p == _P448:
        adapter = "goldilocks_p448.c"
        yield _peer("OpenSSL", prime, adapter, _NO_INVERSION, _OPENSSL_ARCHIVE, "-DPREFIX=gf_")
        decaf = ("-l:libdecaf.a",)
        yield _peer("libdecaf", prime, adapter, _NO_INVERSION, decaf, "-DPREFIX=gf_448_")

    limbs = ",".join(hex((p >> at) % word) for at in range(0, p.bit_length(), 64))
    modulus, inverse = f"-DMODULUS={limbs}", f"-DMONTGOMERY={pow(-p, -1, word):#x}"
    yield _peer("GMP", prime, "gmp_field.c", _FIELD, ("-lgmp",), modulus)
    yield _peer("GMP REDC", prime, "gmp_field.c", _NO_INVERSION, ("-lgmp",), modulus, inverse)
