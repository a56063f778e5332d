import pytest

from harness import rfc7748
from harness.errors import BuildError
from harness.rfc7748_vectors import VECTORS
from harness.tools import run_tool
from limbwright.bench import processor

CURVES = {"curve25519": (2**255 - 19, 486662, 3), "curve448": (2**448 - 2**224 - 1, 156326, 2)}

# nettle under the generated names, with a place for a fault.
HEADER = """
#include <stddef.h>
#include <stdint.h>
#define {upper}_BYTES {size}
#define {upper}_SCALAR_BYTES {size}
int {id}_scalarmult(uint8_t *out, const uint8_t *k, const uint8_t *u);
int {id}_scalarmult_base(uint8_t *out, const uint8_t *k);
int {id}_scalarmult_batch(uint8_t *out, const uint8_t *k, const uint8_t *u, size_t n);
"""
SOURCE = """
#include <nettle/{curve}.h>
#include "{id}.h"
int {id}_scalarmult(uint8_t *out, const uint8_t *k, const uint8_t *u) {{
    {curve}_mul(out, k, u); {fault}; return 0;
}}
int {id}_scalarmult_base(uint8_t *out, const uint8_t *k) {{
    {curve}_mul_g(out, k); {base_fault}; return 0;
}}
int {id}_scalarmult_batch(uint8_t *out, const uint8_t *k, const uint8_t *u, size_t n) {{
    for (size_t i = 0; i < n * {size}; i += {size}) {curve}_mul(out + i, k + i, u + i);
    return 0;
}}
"""


def multiply(curve, scalar, point):
    p, a, cleared = CURVES[curve]
    bits = p.bit_length()
    k = (int.from_bytes(scalar, "little") % 2**bits | 2 ** (bits - 1)) >> cleared << cleared
    u = int.from_bytes(point, "little") % 2**bits
    low, high = (1, 0), (u, 1)
    for bit in f"{k:b}":
        (x, z), (s, t) = (high, low) if bit == "1" else (low, high)
        doubled = (x * x - z * z) ** 2 % p, 4 * x * z * (x * x + a * x * z + z * z) % p
        added = (x * s - z * t) ** 2 % p, u * (x * t - z * s) ** 2 % p
        low, high = (added, doubled) if bit == "1" else (doubled, added)
    return (low[0] * pow(low[1], -1, p) % p).to_bytes(len(point), "little")


@pytest.mark.parametrize("curve", VECTORS)
def test_the_vectors_agree_with_a_ladder(curve):
    v = VECTORS[curve]
    for each in v.multiplications:
        assert multiply(curve, each.scalar, each.point) == each.result
    assert multiply(curve, v.base, v.base) == v.iterated[1]
    for ours, theirs in ((v.alice, v.bob), (v.bob, v.alice)):
        assert multiply(curve, ours.private, v.base) == ours.public
        assert multiply(curve, ours.private, theirs.public) == v.shared


@pytest.fixture
def write_entry(tmp_path, monkeypatch):
    compiler = ["gcc", "-Wl,--no-as-needed", "-lhogweed"]
    (tmp_path / "probe.c").write_text("#include <nettle/curve448.h>\nint main(void) {}")
    try:
        run_tool([*compiler, "probe.c"], tmp_path)
    except BuildError:
        pytest.skip("needs gcc and nettle-dev")
    monkeypatch.setenv("CC", " ".join(compiler))

    def write(curve, target, fault="", base_fault=""):
        name, size = f"{curve}_{target}", len(VECTORS[curve].base)
        (tmp_path / f"{name}.h").write_text(HEADER.format(id=name, upper=name.upper(), size=size))
        source = SOURCE.format(id=name, curve=curve, size=size, fault=fault, base_fault=base_fault)
        (tmp_path / f"{name}.c").write_text(source)

    return write


def test_right_code_passes_and_foreign_code_is_skipped(write_entry, tmp_path, capsys):
    foreign = "neon" if processor.obstacle("neon") else "avx2"
    for curve, target in (("curve25519", "c64"), ("curve448", "c32"), ("curve448", foreign)):
        write_entry(curve, target)
    assert rfc7748.main([str(tmp_path)]) == 0
    out = capsys.readouterr().out
    assert "| curve25519 | c64 " in out and "| curve448   | c32 " in out
    assert f"Skipped curve448_{foreign}: needs an" in out


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({"fault": "out[31] ^= k[0] == 0xa5 && u[0] == 0xe6"}, "for vector 1\n"),
        ({"fault": "static int calls; out[1] ^= ++calls == 900"}, "for iteration 1000\n"),
        ({"base_fault": "return -1"}, "for Alice's public key, fixed base;"),
        ({"fault": "__builtin_trap()"}, "died of SIG"),
    ],
)
def test_wrong_code_fails(write_entry, tmp_path, capsys, faults, message):
    write_entry("curve25519", "c64", **faults)
    assert rfc7748.main([str(tmp_path)]) == 1
    out, err = capsys.readouterr()
    assert "curve25519_c64" in err and message in err
    assert not out


def test_running_nothing_fails(tmp_path, capsys):
    assert rfc7748.main([str(tmp_path)]) == 1
    assert "holds no X25519 or X448" in capsys.readouterr().err
