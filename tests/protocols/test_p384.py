import random
from hashlib import sha384

from protocols.openssl import OpenSSL
from protocols.programs import flip, on

P = 2**384 - 2**128 - 2**96 + 2**32 - 1
N = 2**384 - 2**192 + 0xC7634D81F4372DDF581A0DB248B0A77AECEC196ACCC52973
B = 0xB3312FA7E23EE7E4988E056BE3F82D19181D9C6EFE8141120314088F5013875A << 128
B += 0xC656398D8A2ED19D2A85C8EDD3EC2AEF


def _bytes(*numbers):
    return b"".join(number.to_bytes(48) for number in numbers)


def _hash(message):
    return int.from_bytes(sha384(message).digest())


@on("p384")
def test_rfc_6979(program):
    """From Pornin's "Deterministic Usage of DSA and ECDSA", RFC 6979, section A.2.6."""
    secret = bytes.fromhex(
        "6B9D3DAD2E1B8C1C05B19875B6659F4DE23C3B667BF297BA"
        "9AA47740787137D896D5724E4C70A825F872C9EA60D2EDF5"
    )
    assert program.sign(secret, b"sample") == bytes.fromhex(
        "94EDBB92A5ECB8AAD4736E56C691916B3F88140666CE9FA7"
        "3D64C4EA95AD133C81A648152E44ACF96E36DD1E80FABE46"
        "99EF4AEB15F178CEA1FE40DB2603138F130E740A19624526"
        "203B6351D0A3A94FA329C145786E679E7B82C71A38628AC8"
    )


@on("p384")
def test_key_exchange_with_openssl(program):
    rng = random.Random(0)
    with OpenSSL("p384") as openssl:
        for number in (1, 2, N - 2, N - 1, *(rng.randrange(1, N) for _ in range(8))):
            ours, theirs = _bytes(number), _bytes(rng.randrange(1, N))
            expected = openssl.agree(theirs, program.public(ours))
            assert program.agree(ours, openssl.public(theirs)) == expected


@on("p384")
def test_secrets_out_of_range_are_refused(program):
    peer = program.public(_bytes(5))
    for secret in map(_bytes, (0, N, N + 1, 2**384 - 1)):
        assert program.public(secret) is None
        assert program.sign(secret, b"") is None
        assert program.agree(secret, peer) is None


@on("p384")
def test_invalid_points_are_refused(program):
    secret, root = _bytes(7), pow(B, (P + 1) // 4, P)
    public = program.public(secret)
    assert program.agree(secret, b"\4" + _bytes(0, root))
    # If an invalid key were taken for the identity, r = x(G) and s = e would meet the equation.
    forged = program.public(_bytes(1))[1:49] + _bytes(_hash(b""))
    wrong_forms = [bytes([form]) + public[1:] for form in (0, 2, 3, 6, 7)]
    for point in (*wrong_forms, b"\4" + _bytes(P, root), b"\4" + _bytes(0, 0), flip(public, 700)):
        assert program.agree(secret, point) is None
        assert not program.verify(point, forged, b"")
        assert not program.verify(point, program.sign(secret, b""), b"")


@on("p384")
def test_r_and_s_must_be_in_range(program):
    """The key is chosen so that the nonce 1 gives s = 5, to which N can be added."""
    r = int.from_bytes(program.public(_bytes(1))[1:49])
    public = program.public(_bytes((5 - _hash(b"")) * pow(r, -1, N) % N))
    assert program.verify(public, _bytes(r, 5), b"")
    for pair in ((r, 5 + N), (r, 0), (r, N), (0, 5), (N, 5), (0, 0), (N, N)):
        assert not program.verify(public, _bytes(*pair), b"")


@on("p384")
def test_a_sum_at_infinity_is_refused(program):
    public = program.public(_bytes(-_hash(b"") % N))
    assert not program.verify(public, _bytes(1, 1), b"")
