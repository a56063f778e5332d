import random
from dataclasses import replace

import pytest

from harness.errors import BuildError, RunError
from harness.runner import PLATFORMS, compilers, platform_for
from limbwright.bench import processor
from support.builds import installed
from support.cases import on_platforms

# The first byte of the input picks the behaviour, so that one build serves every test.
DRIVER = r"""
#include "driver.h"

static uint8_t runs;

static void reverse_through_stack(const uint8_t *in, size_t size, uint8_t *out) {
    volatile uint8_t stack[1 << 20];
    for (size_t i = 0; i < size; i++) stack[i] = in[i];
    for (size_t i = 0; i < size; i++) out[i] = stack[size - 1 - i];
}

void run(const uint8_t *in, size_t size, uint8_t *out) {
    volatile uint8_t *volatile null = NULL;
    const uint16_t one = 1;
    switch (in[0]) {
    case 'r': reverse_through_stack(in, size, out); break;
    case 'c': memcpy(out, in, size); break;
    case 'm':
        out[0] = sizeof(void *);
        out[1] = *(const uint8_t *)&one;
        out[2] = ((uintptr_t)in | (uintptr_t)out) % 64;
        out[3] = ++runs;
        break;
    case 'n': *null = 1; break;
    case 't': __builtin_trap();
    case 'h': while (!null) {}
    }
}
"""

IFMA = r"""
#include "driver.h"

__attribute__((target("avx512f,avx512ifma")))
void run(const uint8_t *in, size_t size, uint8_t *out) {
    (void)size;
    __asm__ volatile("vmovdqu64 (%0), %%zmm30; vpxorq %%zmm31, %%zmm31, %%zmm31;"
                     "vpmadd52huq %%zmm30, %%zmm30, %%zmm31; vmovdqu64 %%zmm31, (%1)"
                     : : "r"(in), "r"(out) : "memory", "xmm30", "xmm31");
}
"""


def build(platform, text, work, **options):
    (work / "driver.c").write_text(text)
    return installed(platform).build([work / "driver.c"], [], work, **options)


@pytest.fixture(scope="module", params=on_platforms(PLATFORMS))
def name(request):
    return request.param


@pytest.fixture(scope="module")
def program(name, tmp_path_factory):
    return build(PLATFORMS[name], DRIVER, tmp_path_factory.mktemp(name))


def test_bytes_pass_through_a_megabyte_of_stack(program):
    data = b"r" + random.Random(0).randbytes(140_000)
    assert program.run(data, len(data) + 3) == data[::-1] + bytes(3)


def test_the_machine_is_the_one_named_and_starts_afresh(name, program):
    pointer_size, little_endian, misalignment, runs = program.run(b"m", 4)
    assert (misalignment, runs) == (0, 1)
    if name != "native":
        assert (pointer_size, little_endian) == (4 if name == "arm32" else 8, name != "s390x")


@pytest.mark.parametrize("crash", [b"n", b"t"], ids=["null pointer", "illegal instruction"])
def test_a_crash_is_an_error(program, crash):
    with pytest.raises(RunError, match=r"died of SIG|did not finish under Bochs"):
        program.run(crash, 1)


def test_a_hang_is_an_error(program):
    with pytest.raises(RunError, match="did not finish in"):
        program.run(b"h", 1, timeout=0.05)


def test_stopping_early_is_an_error(tmp_path):
    text = '#include <stdlib.h>\n#include "driver.h"\n'
    text += "void run(const uint8_t *in, size_t size, uint8_t *out) { exit(*out + in[size]); }"
    with pytest.raises(RunError, match="gave 0 bytes"):
        build(PLATFORMS["native"], text, tmp_path).run(b"", 1)


@pytest.mark.matrix
@pytest.mark.parametrize("cc", compilers())
def test_bochs_runs_ifma(cc, tmp_path):
    lanes = [2**52 - 1 - 3**i for i in range(8)]
    program = build(PLATFORMS["bochs"], IFMA, tmp_path, cc=cc)
    output = program.run(b"".join(x.to_bytes(8, "little") for x in lanes), 64)
    assert output == b"".join((x * x >> 52).to_bytes(8, "little") for x in lanes)


def test_a_warning_fails_the_build_unless_a_flag_allows_it(tmp_path):
    text = '#include "driver.h"\nvoid run(const uint8_t *in, size_t n, uint8_t *out) { *out = 7; }'
    with pytest.raises(BuildError, match="unused parameter"):
        build(PLATFORMS["native"], text, tmp_path)
    assert build(PLATFORMS["native"], text, tmp_path, flags=["-w"]).run(b"", 1) == b"\7"


def test_missing_names_the_tool():
    absent = replace(PLATFORMS["aarch64"], triple="absent-linux-gnu")
    assert absent.missing() == "absent-linux-gnu-gcc is not installed"


def test_a_compiler_is_turned_to_a_foreign_platform():
    assert PLATFORMS["s390x"].compiler("gcc") == ["s390x-linux-gnu-gcc"]
    assert PLATFORMS["s390x"].compiler("clang") == ["clang", "--target=s390x-linux-gnu"]


@pytest.mark.parametrize(
    ("architecture", "features", "target", "expected"),
    [
        ("x86_64", "sse2", "sse2", "native"),
        ("x86_64", "sse2", "auto", "native"),
        ("x86_64", "sse2 bmi2", "adx_asm", "qemu-x86_64"),
        ("x86_64", "avx2 bmi2", "avx2_asm", "native"),
        ("x86_64", "avx512f avx512vl bmi2 adx", "avx512", "native"),
        ("x86_64", "avx512f avx512vl bmi2 adx", "ifma", "bochs"),
        ("x86_64", "sse2", "neon", "aarch64"),
        ("aarch64", "", "arm64_asm", "native"),
        ("aarch64", "", "c32", "native"),
        ("aarch64", "", "sse2", "qemu-x86_64"),
        ("aarch64", "", "avx512_asm", "bochs"),
    ],
)
def test_platform_for(monkeypatch, architecture, features, target, expected):
    monkeypatch.setattr(processor, "architecture", lambda: architecture)
    monkeypatch.setattr(processor, "features", features.split)
    assert platform_for(target).name == expected
