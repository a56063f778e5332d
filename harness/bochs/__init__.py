"""Runs a driver on a bare emulated PC: Bochs has AVX-512 and IFMA, which qemu lacks.

Input and output travel on the disk, since printing is slow. machine.h describes its layout.
"""

import os
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness.errors import RunError
from harness.tools import TIMEOUT_SECONDS, run_tool

EMULATOR = "bochs-bin"

_HERE = Path(__file__).resolve().parent
_VGA_BIOS = Path("/usr/share/bochs/VGABIOS-lgpl-latest")
_SECTOR = 512
_CYLINDER = 16 * 63 * _SECTOR  # Bochs works out a geometry only for whole cylinders
_HEADER = struct.Struct("<6I")
_IMAGE_LIMIT = 240 << 20  # the memory of bochsrc, less what lies below the image
_BARE_FLAGS = (
    "-ffreestanding",
    "-fbuiltin",  # as in a hosted build, small copies become moves
    "-fno-pie",
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
    "-nostdlib",
    "-static",
    "-Wl,--build-id=none,--oformat=binary",
)


def missing() -> str | None:
    return None if _VGA_BIOS.exists() else "vgabios is not installed"


@dataclass(frozen=True)
class BareProgram:
    rom: Path
    code: Path

    def run(self, input: bytes, output_size: int, timeout: float = TIMEOUT_SECONDS) -> bytes:
        code = _pad(self.code.read_bytes(), _SECTOR)
        input_at = _SECTOR + len(code)
        output_at = input_at + len(_pad(input, _SECTOR))
        if output_at + output_size > _IMAGE_LIMIT:
            raise RunError(f"code, input and output exceed the {_IMAGE_LIMIT >> 20} MB of Bochs")
        header = _HEADER.pack(output_at // _SECTOR, input_at, len(input), output_at, output_size, 0)
        image = _pad(header, _SECTOR) + code + _pad(input, _SECTOR) + bytes(output_size)

        with tempfile.TemporaryDirectory(dir=self.code.parent) as directory:
            disk = Path(directory, "disk.img")
            disk.write_bytes(_pad(image, _CYLINDER))
            complaint = self._boot(Path(directory), timeout)
            image = disk.read_bytes()
        *_, finished = _HEADER.unpack_from(image)
        if not finished:
            raise RunError(f"the driver did not finish under Bochs:\n{complaint}")
        return image[output_at : output_at + output_size]

    def _boot(self, directory: Path, timeout: float) -> str:
        """Runs the machine until it stops, and returns the end of what Bochs had to say."""
        command = [EMULATOR, "-q", "-f", _HERE / "bochsrc", "-rc", _HERE / "debugger.rc"]
        paths = {"ROM": str(self.rom), "VGA_BIOS": str(_VGA_BIOS)}
        try:
            # Its status is 1 even after a clean shutdown.
            done = subprocess.run(
                [str(word) for word in command],
                cwd=directory,
                env={**os.environ, **paths, "TERM": "dumb"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired as error:
            raise RunError(f"{EMULATOR} did not finish in {timeout} s") from error
        return "\n".join(done.stderr.decode(errors="replace").splitlines()[-8:])


def build(compiler: list[str], arguments: list[str], work: Path) -> BareProgram:
    rom, code = work / "rom.bin", work / "driver.bin"
    bare = [*compiler, *_BARE_FLAGS]
    run_tool([*bare, "-T", _HERE / "rom.ld", _HERE / "rom.S", "-o", rom])
    runtime = [_HERE / "start.S", _HERE / "bare.c"]
    run_tool([*bare, "-T", _HERE / "driver.ld", *runtime, *arguments, "-lgcc", "-o", code])
    return BareProgram(rom, code)


def _pad(data: bytes, unit: int) -> bytes:
    return data + bytes(-len(data) % unit)
