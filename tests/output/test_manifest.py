import json
from pathlib import Path

import pytest

from limbwright.errors import InputError
from limbwright.output import MANIFEST_NAME, Request, check, preflight, read_requests, write
from output.samples import product, snapshot

VERSION_1 = (Path(__file__).parent / "manifest_v1.json").read_text()


def version_1_products(project):
    return [
        product("q", "adx_asm", suffixes=(".h", ".c", "_asm.S"), prime="2^127 − 1"),
        product(specs=(project / "specs" / "p.yaml",), options={"layout": "5x51"}),
    ]


def test_a_version_1_manifest_is_read_and_checks(tmp_path):
    out = tmp_path / "out"
    products = {p.request: p for p in version_1_products(tmp_path)}
    write(out, list(products.values()))
    (out / MANIFEST_NAME).write_text(VERSION_1)
    assert set(read_requests(out)) == set(products)
    assert check(out, products.__getitem__).ok


def test_the_manifest_does_not_depend_on_place_or_order(tmp_path, monkeypatch):
    monkeypatch.setattr("limbwright.output.planning.VERSION", "0.1.0")
    for item in version_1_products(tmp_path):
        write(tmp_path / "out", [item])
    assert (tmp_path / "out" / MANIFEST_NAME).read_text() == VERSION_1


def test_a_moved_project_finds_its_spec(tmp_path):
    write(tmp_path / "a" / "out", [product(specs=(tmp_path / "a" / "p.yaml",))])
    (tmp_path / "a").rename(tmp_path / "b")
    assert read_requests(tmp_path / "b" / "out") == [Request("p", "c64", (tmp_path / "b/p.yaml",))]


def test_a_byte_order_mark_and_crlf_are_accepted(tmp_path):
    (tmp_path / MANIFEST_NAME).write_bytes(VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"))
    assert [request.name for request in read_requests(tmp_path)] == ["p", "q"]


@pytest.mark.parametrize("folder", [".", "absent"])
def test_a_missing_manifest_is_refused(tmp_path, folder):
    for operation in (
        read_requests,
        lambda out: check(out, None),
        lambda out: write(out, []),
        lambda out: write(out, [], remove=[("p", "c64")]),
    ):
        with pytest.raises(InputError, match=r"limbwright\.json: there is no manifest"):
            operation(tmp_path / folder)
    assert snapshot(tmp_path) == {}


def replaced(old, new):
    assert old in VERSION_1
    return VERSION_1.replace(old, new, 1).encode()


def with_entry(**members):
    document = json.loads(VERSION_1)
    document["entries"][0].update(members)
    return json.dumps(document, indent=2).encode()


UNSAFE_NAMES = ["../x.c", "/x.c", "a/x.c", "a\\x.c", "C:x.c", "..", "", ".git", "Limbwright.json"]
DAMAGE = [
    (b"", "not JSON", 1),
    (b"{\n\xff", "not UTF-8", 2),
    (b"[]", '"format"', None),
    (b"[" * 100_000, "nested too deeply", None),
    (b"9" * 5000, "too large", None),
    (b'{"format": 1, "entries": {}}', "must be a list", 1),
    (b'{"format": 1, "entries": [3]}', "entry 1 must be an object", None),
    (b'{"format": 1}', 'lacks "entries"', None),
    (b'{\n"format": 3, "other": 0}', "format 3.*\n.*Upgrade", 2),
    (replaced('"format": 1', '"format": true'), '"format"', 2),
    (replaced('"c64",', '"c64"'), "not JSON", 7),
    (replaced("    {\n", "<<<<<<< HEAD\n"), "merge conflict", 4),
    (replaced('"target"', '"traget"'), 'unknown key "traget"', 6),
    (replaced('"target"', '"name"'), '"name" is repeated', None),
    (replaced("../specs", "/specs"), "not a relative path", 8),
    (replaced("../specs", "C:/specs"), "not a relative path", 8),
    (replaced("p_c64.c", "Q_adx_asm.x"), "clashes", None),
    (with_entry(name="q", target="adx_asm"), "listed twice", None),
    (with_entry(name=3), '"name" of entry 1', None),
    (with_entry(prime=7), '"prime" of entry 1', None),
    (with_entry(specs="p.yaml"), '"specs" of entry 1', None),
    (with_entry(specs=["a\0"]), '"specs" of entry 1', None),
    (with_entry(specs=["\ud800"]), '"specs" of entry 1', None),
    (with_entry(options={"layout": 5}), '"options" of entry 1', None),
    (with_entry(generator="latest"), "must be a version", None),
    (with_entry(files=[]), '"files" of entry 1', None),
    (with_entry(files={"x.c": "abc"}), "SHA-256", 17),
    *((with_entry(files={name: "0" * 64}), "unsafe file name", 17) for name in UNSAFE_NAMES),
]


@pytest.mark.parametrize(("data", "cause", "line"), DAMAGE, ids=range(len(DAMAGE)))
def test_a_damaged_manifest_is_refused_by_every_operation(tmp_path, data, cause, line):
    (tmp_path / MANIFEST_NAME).write_bytes(data)
    for operation in (
        lambda: read_requests(tmp_path),
        lambda: check(tmp_path, None),
        lambda: preflight(tmp_path, [product()], (), True),
        lambda: write(tmp_path, [product()], force=True),
    ):
        with pytest.raises(InputError, match=cause) as caught:
            operation()
        assert caught.value.origin.source == str(tmp_path / MANIFEST_NAME)
        assert caught.value.origin.line == line
    assert snapshot(tmp_path) == {MANIFEST_NAME: data}
