from hashlib import sha512, shake_256

from protocols.programs import EDDSA, flip, on

# Secret, public key, message and signature. From RFC 8032, "Edwards-Curve Digital Signature
# Algorithm (EdDSA)", by Josefsson and Liusvaara, sections 7.1 and 7.4.
RFC_8032 = {
    "ed25519": [
        (
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
            "",
            "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
            "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
        ),
        (
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
            "72",
            "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
            "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
        ),
        (
            "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
            "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
            sha512(b"abc").hexdigest(),
            "dc2a4459e7369633a52b1bf277839a00201009a3efbf3ecb69bea2186c26b589"
            "09351fc9ac90b3ecfdfbc7c66431e0303dca179c138ac17ad9bef1177331a704",
        ),
    ],
    "ed448": [
        (
            "6c82a562cb808d10d632be89c8513ebf6c929f34ddfa8c9f63c9960ef6e348a3"
            "528c8a3fcc2f044e39a3fc5b94492f8f032e7549a20098f95b",
            "5fd7449b59b461fd2ce787ec616ad46a1da1342485a70e1f8a0ea75d80e96778"
            "edf124769b46c7061bd6783df1e50f6cd1fa1abeafe8256180",
            "",
            "533a37f6bbe457251f023c0d88f976ae2dfb504a843e34d2074fd823d41a591f"
            "2b233f034f628281f2fd7a22ddd47d7828c59bd0a21bfd3980ff0d2028d4b18a"
            "9df63e006c5d1c2d345b925d8dc00b4104852db99ac5c7cdda8530a113a0f4db"
            "b61149f05a7363268c71d95808ff2e652600",
        ),
        (
            "c4eab05d357007c632f3dbb48489924d552b08fe0c353a0d4a1f00acda2c463a"
            "fbea67c5e8d2877c5e3bc397a659949ef8021e954e0a12274e",
            "43ba28f430cdff456ae531545f7ecd0ac834a55d9358c0372bfa0c6c6798c086"
            "6aea01eb00742802b8438ea4cb82169c235160627b4c3a9480",
            "03",
            "26b8f91727bd62897af15e41eb43c377efb9c610d48f2335cb0bd0087810f435"
            "2541b143c4b981b7e18f62de8ccdf633fc1bf037ab7cd779805e0dbcc0aae1cb"
            "cee1afb2e027df36bc04dcecbf154336c19f0af7e0a6472905e799f1953d2a0f"
            "f3348ab21aa4adafd1d234441cf807c03a00",
        ),
    ],
}
P = {"ed25519": 2**255 - 19, "ed448": 2**448 - 2**224 - 1}
ORDER = {
    "ed25519": 2**252 + 27742317777372353535851937790883648493,
    "ed448": 2**446 - 13818066809895115352007386748515426880336692474882178609894547503885,
}
BASE_Y = {
    "ed25519": 4 * pow(5, -1, P["ed25519"]) % P["ed25519"],
    "ed448": int(
        "2988192100784814926760179304439306734375440401540802420959282413723315061898358760035"
        "36878655418784733982303233503462500531545062832660"
    ),
}


def _vectors(program):
    return [tuple(map(bytes.fromhex, vector)) for vector in RFC_8032[program.name]]


def _bytes(program, number):
    return number.to_bytes(program.secret_bytes, "little")


def _hash(program, data, domain=b"SigEd448\0\0"):
    ed448 = program.name == "ed448"
    digest = shake_256(domain + data).digest(114) if ed448 else sha512(data).digest()
    return int.from_bytes(digest, "little")


def _sign_with(program, secret, commitment, nonce, message):
    top, cofactor = (447, 4) if program.name == "ed448" else (254, 8)
    scalar = _hash(program, secret, domain=b"") % 2**top & -cofactor | 2**top
    k = _hash(program, commitment + program.public(secret) + message)
    return commitment + _bytes(program, (nonce + k * scalar) % ORDER[program.name])


@on(*EDDSA)
def test_rfc_8032(program):
    for secret, public, message, signature in _vectors(program):
        assert program.public(secret) == public
        assert program.sign(secret, message) == signature
        assert program.verify(public, signature, message)


@on(*EDDSA)
def test_s_must_be_below_the_order(program):
    _, public, message, signature = _vectors(program)[0]
    size = program.secret_bytes
    s = int.from_bytes(signature[size:], "little")
    for excess in (ORDER[program.name], 2 ** (8 * size - 8), 2 ** (8 * size - 1)):
        assert not program.verify(public, signature[:size] + _bytes(program, s + excess), message)


@on(*EDDSA)
def test_keys_of_small_order_and_invalid_keys_are_refused(program):
    """R = B and s = 1 meet the equation whenever k A is the identity, or A is taken for it."""
    p, size = P[program.name], program.secret_bytes
    forged = _bytes(program, BASE_Y[program.name]) + _bytes(program, 1)
    small, non_canonical, off_curve = [1, p - 1, 0], [p + 1, p, 1 + 2 ** (8 * size - 1)], [2]
    for y in (*small, *non_canonical, *off_curve):
        public = _bytes(program, y)
        messages = (b"%d" % n for n in range(1000))
        order = ORDER[program.name]
        message = next(
            m for m in messages if _hash(program, forged[:size] + public + m) % order % 8 == 0
        )
        assert not program.verify(public, forged, message)


@on(*EDDSA)
def test_r_must_be_canonical_and_of_large_order(program):
    secret, public, message, _ = _vectors(program)[0]
    base, identity = _bytes(program, BASE_Y[program.name]), _bytes(program, 1)
    assert program.verify(public, _sign_with(program, secret, base, 1, message), message)
    unreduced = _bytes(program, P[program.name] + 1)
    negated = flip(base, 8 * len(base) - 1)
    for commitment, nonce in ((identity, 0), (unreduced, 0), (negated, 1)):
        signature = _sign_with(program, secret, commitment, nonce, message)
        assert not program.verify(public, signature, message)
