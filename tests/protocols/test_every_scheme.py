"""What holds of all the programs."""

import random
import shutil
import subprocess
from hashlib import sha512, shake_128, shake_256
from pathlib import Path

import pytest

from harness.tools import host_compiler, run_program, run_tool
from protocols.openssl import OpenSSL
from protocols.programs import ALL, EDDSA, EXAMPLE, flip, on


@on(*EDDSA, "p384")
def test_openssl_and_the_example_accept_each_other(program):
    rng = random.Random(program.name)
    with OpenSSL(program.name) as openssl:
        for size in (0, 1, 63, 111, 112, 136, 1000, 4096, 20000):
            secret, message = rng.randbytes(program.secret_bytes), rng.randbytes(size)
            public, signature = program.public(secret), program.sign(secret, message)
            assert public == openssl.public(secret)
            assert openssl.verify(public, signature, message)
            assert not openssl.verify(public, signature, message + b"!")
            assert program.verify(public, openssl.sign(secret, message), message)


@on(*ALL)
def test_any_alteration_is_refused(program):
    rng = random.Random(program.name)
    secret, message = rng.randbytes(program.secret_bytes), rng.randbytes(20)
    public, signature = program.public(secret), program.sign(secret, message)
    assert program.verify(public, signature, message)
    for altered in (b"", message[:-1], message + b"\0", flip(message, 77)):
        assert not program.verify(public, signature, altered)

    def bits(data):
        return [*rng.sample(range(8 * len(data)), 12), 0, 8 * len(data) - 8, 8 * len(data) - 1]

    for bit in bits(signature):
        assert not program.verify(public, flip(signature, bit), message)
    for bit in bits(public):
        assert not program.verify(flip(public, bit), signature, message)


@on("ed25519")
def test_misuse_is_explained(program):
    for arguments, said in [
        (("public", bytes(31)), b"expected exactly 32 bytes"),
        (("public", bytes(33)), b"expected exactly 32 bytes"),
        (("agree", bytes(32), bytes(32)), b"usage:"),
    ]:
        done = program.run(*arguments)
        assert (done.returncode, done.stdout) == (2, b"")
        assert said in done.stderr


def _driver(program, *flags):
    path, scheme = program.folder / "driver", f"-DSCHEME={program.name}_{program.target}"
    inputs = Path(__file__).with_name("secret_driver.c"), program.folder / f"lib{program.name}.a"
    linking = "-Wl,-z,now", "-lcrypto"
    run_tool([*host_compiler(), f"-I{EXAMPLE}", scheme, *flags, *inputs, *linking, "-o", path])
    return path


@on(*ALL)
def test_signing_leaves_no_key_on_the_stack(program):
    secret = random.Random(0).randbytes(program.secret_bytes)
    digests = sha512(secret).digest(), shake_128(secret).digest(64), shake_256(secret).digest(114)
    keys = (secret, secret[::-1], *digests)
    pieces = [key[at : at + 8] for key in keys for at in range(0, len(key) - 7, 8)]

    def leaks(*flags):
        stack = run_program([_driver(program, *flags)], secret, program.folder, 60)
        return [piece for piece in pieces if piece in stack]

    assert not leaks()
    assert leaks("-Wl,--wrap=wipe")


def _memcheck(program, *flags):
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    command = ["valgrind", "-q", "--error-exitcode=9", _driver(program, "-DMEMCHECK", *flags)]
    return subprocess.run(command, input=b"\1" * program.secret_bytes, capture_output=True)


@on("ed25519:avx2_asm", "p384", "qdsa_curve25519", "qdsa_kl25519_82_77")
def test_no_branch_or_address_depends_on_the_secret(program):
    done = _memcheck(program)
    assert done.returncode == 0, done.stderr.decode()


@on("p384")
def test_a_branch_on_the_secret_would_be_seen(program):
    assert _memcheck(program, "-DBRANCH").returncode == 9
