"""Assembles a .S file, and reads the ELF object: its code, its functions and its tables."""

import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from limbwright.audit.findings import Refusal
from limbwright.errors import InputError

_ALLOC, _EXECUTE = 2, 4
_PC32 = 2  # R_X86_64_PC32
_MACHINES = {"x86_64": "EM_X86_64", "aarch64": "EM_AARCH64"}
_CLANGS = ("clang", *(f"clang-{version}" for version in range(30, 13, -1)))
_TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Object:
    code: bytes
    functions: Mapping[str, range]  # every symbol that is exported or typed as a function
    exported: frozenset[str]
    table: bytes  # the read-only data
    table_alignment: int
    references: Mapping[int, int]  # a 4-byte field of the code holds table + this - its own address


def assembler(architecture: str) -> list[str]:
    native = sys.platform == "linux" and platform.machine() == architecture
    triple = f"{architecture}-linux-gnu"
    commands = [["cc"]] * native + [[f"{triple}-gcc"]]
    commands += [[clang, f"--target={triple}"] for clang in _CLANGS]
    for command in commands:
        if shutil.which(command[0]):
            return command
    raise InputError(
        f"there is no assembler for {architecture}", f"Install clang or {triple}-gcc, to audit it."
    )


def assemble(source: bytes, architecture: str) -> Object:
    with tempfile.TemporaryDirectory(prefix="limbwright-") as work:
        Path(work, "audited.S").write_bytes(source)
        command = [*assembler(architecture), "-c", "audited.S", "-o", "audited.o"]
        try:
            done = subprocess.run(command, cwd=work, capture_output=True, timeout=_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Refusal("the assembler did not finish") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").replace("audited.S:", "line ").splitlines()
            error = next((line for line in said if "error" in line.lower()), "no message")
            raise Refusal(f"it does not assemble: {error}")
        elf: Any = ELFFile(BytesIO(Path(work, "audited.o").read_bytes()))
    if elf["e_machine"] != _MACHINES[architecture] or elf.elfclass != 64 or not elf.little_endian:
        raise Refusal(f"the assembler did not produce code for {architecture}")
    return _read(elf)


def _read(elf: Any) -> Object:
    sections = list(elf.iter_sections())
    text, table = (_find(sections, name) for name in (".text", ".rodata"))
    for number, section in enumerate(sections):
        flags = section["sh_flags"]
        wanted = {text: _ALLOC | _EXECUTE, table: _ALLOC}.get(number)
        harmless = section.name == ".eh_frame" or section["sh_type"] == "SHT_NOTE"
        if wanted is None and flags & _ALLOC and section["sh_size"] and not harmless:
            raise Refusal(f"it has an unexpected section, {section.name}")
        if wanted is not None and flags != wanted:
            raise Refusal(f"{section.name} has unexpected flags")
    symbols = [
        s for each in sections if each["sh_type"] == "SHT_SYMTAB" for s in each.iter_symbols()
    ]
    code = b"" if text is None else sections[text].data()
    starts, exported = {}, set()
    for symbol in symbols:
        kind, binding = symbol["st_info"]["type"], symbol["st_info"]["bind"]
        if binding == "STB_LOCAL" and kind != "STT_FUNC":
            continue
        starts[symbol.name] = symbol["st_value"] if symbol["st_shndx"] == text else len(code)
        if binding == "STB_GLOBAL" and kind in ("STT_FUNC", "STT_NOTYPE"):
            exported.add(symbol.name)
    functions = {
        name: range(start, min((s for s in starts.values() if s > start), default=len(code)))
        for name, start in starts.items()
    }
    references = {}
    for section in sections:
        if section["sh_type"] in ("SHT_REL", "SHT_RELA") and section["sh_info"] in (text, table):
            for entry in section.iter_relocations():
                symbol, at = symbols[entry["r_info_sym"]], entry["r_offset"]
                plain = section["sh_info"] == text and entry.is_RELA() and at not in references
                local = symbol["st_shndx"] == table and symbol["st_info"]["bind"] == "STB_LOCAL"
                if not (plain and local and entry["r_info_type"] == _PC32):
                    owner = next((n for n, span in functions.items() if at in span), "the file")
                    where = owner if section["sh_info"] == text else "a table"
                    raise Refusal(f"{where} refers to something outside the read-only tables")
                references[at] = symbol["st_value"] + entry["r_addend"]
    data = b"" if table is None else sections[table].data()
    alignment = 1 if table is None else sections[table]["sh_addralign"]
    return Object(code, functions, frozenset(exported), data, alignment, references)


def _find(sections: list[Any], name: str) -> int | None:
    return next((number for number, each in enumerate(sections) if each.name == name), None)
