"""The manifest's format. docs/manifest.md describes it."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from limbwright.errors import InputError, Origin
from limbwright.output.file_names import MANIFEST_NAME, can_be_listed, find_clash, subfolders
from limbwright.output.request import Key, Request, describe
from limbwright.version import VERSION

FORMAT = 2  # the newest; it adds files in subfolders

_ENTRY_KEYS = ("name", "target", "specs", "prime", "options", "generator", "fingerprint", "files")
_RELEASE = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})*")
_DIGEST = re.compile(r"[0-9a-f]{64}")
_RESTORE = "Restore it from version control, or delete it and the generated files and start again."


@dataclass(frozen=True)
class Entry:
    request: Request
    generator: str  # the version that wrote the files
    fingerprint: str
    digests: Mapping[str, str]  # by file name


def release(version: str) -> tuple[int, ...]:
    """The leading numbers of a version, to order by; empty if there are none."""
    match = _RELEASE.match(version)
    return tuple(map(int, match[0].split("."))) if match else ()


def render_manifest(entries: Mapping[Key, Entry], directory: Path) -> bytes:
    records = [
        {
            "name": entry.request.name,
            "target": entry.request.target,
            "specs": entry.request.relative_specs(directory),
            "prime": entry.request.prime,
            "options": dict(sorted(entry.request.options.items())),
            "generator": entry.generator,
            "fingerprint": entry.fingerprint,
            "files": dict(sorted(entry.digests.items())),
        }
        for _, entry in sorted(entries.items())
    ]
    # The oldest format that will do, so that older versions can still read it.
    number = 2 if any(subfolders(entry.digests) for entry in entries.values()) else 1
    return (json.dumps({"format": number, "entries": records}, indent=2) + "\n").encode()


def parse_manifest(data: bytes | None, directory: Path) -> dict[Key, Entry]:
    """The entries in a manifest's bytes. None stands for a manifest that is missing."""
    if data is None:
        raise InputError(
            "there is no manifest",
            "Name a directory that `limbwright generate NAME -o DIR` wrote, or run that first.",
            Origin(str(directory / MANIFEST_NAME)),
        )
    return _Parser(data, directory).entries()


class _Parser:
    def __init__(self, data: bytes, directory: Path) -> None:
        self.data = data
        self.directory = directory
        self.source = str(directory / MANIFEST_NAME)

    def entries(self) -> dict[Key, Entry]:
        document = self._document()
        self._require_known_format(document)
        self._require_keys(document, ("format", "entries"), "the top level")
        if not isinstance(document["entries"], list):
            raise self._damaged('"entries" must be a list', self._line_of("entries"))
        entries: dict[Key, Entry] = {}
        for number, record in enumerate(document["entries"], 1):
            entry = self._entry(record, f"entry {number}")
            if document["format"] == 1 and subfolders(entry.digests):
                name = next(name for name in entry.digests if "/" in name)
                cause = f"entry {number} lists the unsafe file name {json.dumps(name)}"
                raise self._damaged(f"{cause}; subfolders need format 2", self._line_of(name))
            if entries.setdefault(entry.request.key, entry) is not entry:
                raise self._damaged(f"{describe(entry.request.key)} is listed twice")
        if clash := find_clash({key: entry.digests for key, entry in entries.items()}):
            raise self._damaged(clash)
        return entries

    def _document(self) -> Any:
        if conflict := re.search(rb"^<{7} ", self.data, re.MULTILINE):
            raise InputError(
                "the manifest has an unresolved merge conflict",
                "Keep one copy of each entry, then run `limbwright generate -o DIR --force`.",
                Origin(self.source, self._line_at(conflict.start())),
            )
        try:
            return json.loads(self.data.decode("utf-8-sig"), object_pairs_hook=self._object)
        except UnicodeDecodeError as error:
            raise self._damaged("it is not UTF-8", self._line_at(error.start)) from None
        except json.JSONDecodeError as error:
            raise self._damaged(f"it is not JSON ({error.msg})", error.lineno) from None
        except (RecursionError, ValueError):
            raise self._damaged("a value is too large or nested too deeply") from None

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for key, value in pairs:
            if key in members:
                raise self._damaged(f"the key {json.dumps(key)} is repeated")
            members[key] = value
        return members

    def _require_known_format(self, document: Any) -> None:
        number = document.get("format") if isinstance(document, dict) else None
        if type(number) is not int or number < 1:
            raise self._damaged('it has no valid "format" number', self._line_of("format"))
        if number > FORMAT:
            raise InputError(
                f"the manifest has format {number}; Limbwright {VERSION} reads up to {FORMAT}",
                "Upgrade Limbwright.",
                Origin(self.source, self._line_of("format")),
            )

    def _require_keys(self, record: Any, keys: tuple[str, ...], where: str) -> None:
        if not isinstance(record, dict):
            raise self._damaged(f"{where} must be an object")
        for key in record:
            if key not in keys:
                cause = f"{where} has the unknown key {json.dumps(key)}"
                raise self._damaged(cause, self._line_of(key))
        for key in keys:
            if key not in record:
                raise self._damaged(f'{where} lacks "{key}"')

    def _entry(self, record: Any, where: str) -> Entry:
        self._require_keys(record, _ENTRY_KEYS, where)

        def require(key: str, holds: bool, expected: str) -> None:
            if not holds:
                raise self._damaged(f'"{key}" of {where} must be {expected}', self._line_of(key))

        for key in ("name", "target", "generator", "fingerprint"):
            require(key, _is_text(record[key]), "a string")
        require("generator", bool(release(record["generator"])), "a version")
        require("prime", record["prime"] is None or _is_text(record["prime"]), "a string or null")
        specs = record["specs"]
        require("specs", isinstance(specs, list) and all(map(_is_text, specs)), "a list of paths")
        for key in ("options", "files"):
            require(key, _is_text_table(record[key]), "an object of strings")
        for name, digest in record["files"].items():
            if not can_be_listed(name):
                cause = f"{where} lists the unsafe file name {json.dumps(name)}"
                raise self._damaged(cause, self._line_of(name))
            if not _DIGEST.fullmatch(digest):
                raise self._damaged(f"{name} has no valid SHA-256 digest", self._line_of(name))
        paths = tuple(map(self._spec_path, specs))
        request = Request(
            record["name"], record["target"], paths, record["prime"], record["options"]
        )
        return Entry(request, record["generator"], record["fingerprint"], record["files"])

    def _spec_path(self, relative: str) -> Path:
        # Windows' rules recognise the absolute paths of both families of system.
        if not relative or PureWindowsPath(relative).root:
            cause = f"the spec {json.dumps(relative)} is not a relative path"
            raise self._damaged(cause, self._line_of(relative))
        return Path(os.path.normpath(os.path.join(os.path.realpath(self.directory), relative)))

    def _line_of(self, text: str) -> int | None:
        """The line of a JSON string, if it occurs only once: the decoder keeps no positions."""
        token = json.dumps(text).encode()
        return self._line_at(self.data.find(token)) if self.data.count(token) == 1 else None

    def _line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def _damaged(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"the manifest is damaged: {cause}", _RESTORE, Origin(self.source, line))


def _is_text(value: object) -> bool:
    """Could this have been an argument on a command line?"""
    try:
        return isinstance(value, str) and b"\0" not in os.fsencode(value)
    except UnicodeEncodeError:
        return False


def _is_text_table(value: object) -> bool:
    return isinstance(value, dict) and all(map(_is_text, (*value, *value.values())))
