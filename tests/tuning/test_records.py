import json
import os

import pytest
import yaml

from limbwright.errors import InputError
from limbwright.spec import Library, Pins, parse_layout
from limbwright.tuning import records

LAYOUT = parse_layout("29,28,28,29,28,28,29,28,28")
FIELD = Pins(LAYOUT, {"carry": "serial", "order": 4}, is_complete=True)
PROCESSOR = 'A "fast" one: #1, {3 GHz}'
EDITS = records.tuning("p25519", "avx2", PROCESSOR, {"field": FIELD})

BLOCKS = """\
# first
tuned:
    p25519:  # second
        avx2:
            processor: old  # third
            field:
                # fourth
                layout: 10x25.5  # fifth
                strategy:
                    carry: parallel  # sixth
        # seventh
        c64:
            field: {layout: 5x51, strategy: {}}
primes:
    mine: {modulus: 2^31 - 1}  # eighth, é
"""
FILES = {
    "blocks": BLOCKS,
    "windows": "\ufeff" + BLOCKS.replace("\n", "\r\n"),
    "another target": BLOCKS.replace("avx2", "sse2"),
    "empty": "",
    "comment": "# only this",
    "no section": "primes:\n  mine:\n    modulus: 2^31 - 1  # no final newline",
    "empty section": "tuned:  # soon\nprimes: {mine: {modulus: 2^31 - 1}}\n...\n",
    "flow": "tuned: {p448: {c64: {processor: x}},  # here\n  p25519: {}}\n",
    "aliases elsewhere": "primes:\n  a: &p {modulus: 2^31 - 1}\n  b: {<<: *p}\n",
}


def others(text):
    data = yaml.safe_load(text) or {}
    tuned = data.pop("tuned", None) or {}
    entries = {(name, t): record for name in tuned for t, record in tuned[name].items()}
    entries.pop(("p25519", "avx2"), None)
    return data, entries


@pytest.mark.parametrize("old", FILES.values(), ids=FILES)
def test_an_update_loses_nothing(old, tmp_path):
    path = tmp_path / "tuned.yaml"
    path.write_bytes(old.encode())
    records.update(path, EDITS)
    new = path.read_bytes().decode()
    assert Library([path]).find("p25519").pins["avx2"].tuned == {"field": FIELD}
    assert yaml.safe_load(new)["tuned"]["p25519"]["avx2"]["processor"] == PROCESSOR
    assert others(new) == others(old)
    assert all(f"#{line.partition('#')[2]}" in new for line in old.splitlines() if "#" in line)
    assert new.count("\r\n") == new.count("\n") * ("\r\n" in old)
    records.update(path, EDITS)
    assert path.read_bytes().decode() == new


def test_json_stays_json(tmp_path):
    path = tmp_path / "spec.json"
    path.write_text(json.dumps({"primes": {"mine": {"modulus": "2^31 - 1"}}}, indent="\t"))
    for _ in range(2):
        records.update(path, EDITS)
        assert json.loads(path.read_text())["tuned"]["p25519"]["avx2"]["processor"] == PROCESSOR


@pytest.mark.parametrize(
    ("old", "message"),
    [
        (b"tuned:\n  p25519: &same\n    c64: {processor: x}\n  p448: *same\n", "aliases"),
        ("primes: {}".encode("utf-16"), "UTF-8"),
        (b"tuned: {", "not valid YAML"),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_alone(old, message, tmp_path):
    path = tmp_path / "tuned.yaml"
    path.write_bytes(old)
    with pytest.raises(InputError, match=message):
        records.update(path, EDITS)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (old, [path])


def test_a_full_disk_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "tuned.yaml"
    path.write_bytes(BLOCKS.encode())
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        records.update(path, EDITS)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (BLOCKS.encode(), [path])


def test_a_link_and_the_permissions_survive(tmp_path):
    real, link = tmp_path / "real.yaml", tmp_path / "link.yaml"
    real.touch(0o600)
    link.symlink_to(real)
    records.update(link, EDITS)
    assert link.is_symlink() and "tuned:" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600
