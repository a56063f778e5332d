import pytest

from harness.calls import Buffer, Call, Caller, Function, Integer, Same
from harness.errors import OverrunError
from harness.runner import PLATFORMS
from support.builds import installed
from support.cases import on_platforms

SOURCE = r"""
#include <stddef.h>
#include <stdint.h>

void add(uint8_t *r, const uint8_t *a, const uint8_t *b) {
    for (int i = 0; i < 4; i++) r[i] = a[i] + b[i];
}
void copy(uint8_t *to, const uint8_t *from, size_t size) { while (size--) *to++ = *from++; }
void clear(uint8_t *buffer, int at) { buffer[at] = 0; }
int negate(int x) { return -x; }
uint64_t complement(uint64_t x) { return ~x; }
static int alignment(const void *p) { return p ? (int)((uintptr_t)p % 64) : -1; }
"""

FUNCTIONS = [
    Function("add", [Buffer(4), Buffer(4), Buffer(4)]),
    Function("copy", [Buffer(), Buffer(), Integer()]),
    Function("clear", [Buffer(5), Integer()]),
    Function("negate", [Integer()], returns=True),
    Function("complement", [Integer()], returns=True),
    Function("alignment", [Buffer()], returns=True),
]


def build(name, work):
    platform = installed(PLATFORMS[name])
    (work / "sample.c").write_text(SOURCE)
    return Caller(platform, ["sample.c"], FUNCTIONS, [work / "sample.c"], [work], work)


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    return build("native", tmp_path_factory.mktemp("calls"))


@pytest.mark.parametrize("name", on_platforms(["native", "arm32", "s390x", "bochs"]))
def test_a_batch_means_the_same_everywhere(name, tmp_path):
    caller = build(name, tmp_path)
    a, b = bytes([1, 2, 3, 4]), bytes([10, 20])
    added, doubled, copied, *numbers = caller.run(
        [
            Call("add", [b"", a, b]),
            Call("add", [Same(2), Same(2), a]),
            Call("copy", [bytes(100), bytes(range(100)), 100]),
            Call("negate", [5]),
            Call("negate", [-5]),
            Call("complement", [0x0102030405060708]),
            Call("alignment", [b"odd"]),
            Call("alignment", [None]),
        ]
    )
    assert added.value is None
    assert added.buffers == {0: bytes([11, 22, 3, 4]), 1: a, 2: b + bytes(2)}
    assert doubled.buffers == dict.fromkeys(range(3), bytes([2, 4, 6, 8]))
    assert copied.buffers[0] == bytes(range(100))
    assert [each.value for each in numbers] == [-5, 5, 0xFEFDFCFBFAF9F8F7, 0, -1]
    with pytest.raises(OverrunError):
        caller.run([Call("clear", [b"", 5])])


def test_an_empty_batch(native):
    assert native.run([]) == []


@pytest.mark.parametrize(
    ("at", "side"), [(5, "after"), (127, "after"), (-1, "before"), (-64, "before")]
)
def test_an_overrun_names_the_call_and_the_argument(native, at, side):
    message = f"call 1: clear wrote {side} the 5 bytes of argument 0"
    with pytest.raises(OverrunError, match=message):
        native.run([Call("clear", [b"", 4]), Call("clear", [b"", at])])


def test_copying_one_guard_over_another_is_an_overrun(native):
    with pytest.raises(OverrunError):
        native.run([Call("copy", [bytes(8), bytes(8), 9])])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (Call("subtract", []), "not one of"),
        (Call("negate", []), "takes 1"),
        (Call("negate", [b""]), "does not fit Integer"),
        (Call("alignment", [64]), "does not fit Buffer"),
        (Call("clear", [Same(1), 0]), "leads to no bytes"),
        (Call("complement", [2**64]), "64 bits"),
    ],
)
def test_a_malformed_call_is_refused(native, call, message):
    with pytest.raises(ValueError, match=message):
        native.run([call])
