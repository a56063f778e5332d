import json
import shutil

import pytest

from limbwright.errors import InputError
from limbwright.output import MANIFEST_NAME, Product, Request, check, preflight, write
from output.samples import snapshot

P = ("p", "c64")


def holding(name, *files):
    return Product(Request(name, "c64"), dict.fromkeys(files or [f"sub/{name}.c"], "text\n"), "")


def format_of(out):
    return json.loads((out / MANIFEST_NAME).read_text())["format"]


def findings(out):
    return {f.file: f.kind for f in check(out, lambda request: holding(request.name)).findings}


def test_a_subfolder_goes_with_its_last_file_and_so_does_format_2(tmp_path):
    write(tmp_path, [holding("p"), holding("q")])
    write(tmp_path, [], remove=[P])
    assert set(snapshot(tmp_path)) == {MANIFEST_NAME, "sub", "sub/q.c"}
    assert format_of(tmp_path) == 2
    write(tmp_path, [holding("q", "q.c")])
    assert set(snapshot(tmp_path)) == {MANIFEST_NAME, "q.c"}
    assert format_of(tmp_path) == 1


def test_the_users_files_in_a_subfolder_are_kept(tmp_path):
    write(tmp_path, [holding("p")])
    (tmp_path / "sub/q.c").write_text("mine")
    with pytest.raises(InputError, match=r"not written by Limbwright: sub/q\.c"):
        write(tmp_path, [holding("q")], force=True)
    write(tmp_path, [], remove=[P])
    assert snapshot(tmp_path / "sub") == {"q.c": b"mine"}


def test_check_and_generate_see_into_a_subfolder(tmp_path):
    write(tmp_path, [holding("p")])
    assert findings(tmp_path) == {}
    (tmp_path / "sub/p.c").write_text("edited")
    assert findings(tmp_path) == {"sub/p.c": "edited"}
    with pytest.raises(InputError, match="edited since"):
        write(tmp_path, [], remove=[P])
    shutil.rmtree(tmp_path / "sub")
    assert findings(tmp_path) == {"sub/p.c": "missing"}
    write(tmp_path, [holding("p")])
    assert findings(tmp_path) == {}


@pytest.mark.parametrize("stand_in", ["link", "dangling link", "file"])
def test_nothing_goes_through_what_stands_in_for_a_subfolder(tmp_path, stand_in):
    out = tmp_path / "out"
    write(out, [holding("p")])
    (out / "sub").rename(tmp_path / "elsewhere")
    if stand_in == "file":
        (out / "sub").write_text("mine")
    else:
        (out / "sub").symlink_to(tmp_path / ("elsewhere" if stand_in == "link" else "nowhere"))
    before = snapshot(tmp_path)
    for operation in (
        lambda: preflight(out, [holding("q")]),
        lambda: write(out, [holding("q")], force=True),
        lambda: write(out, [], remove=[P], force=True),
        lambda: findings(out),
    ):
        with pytest.raises(InputError, match="in the place of this folder"):
            operation()
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "name", ["sub/../x.c", "sub/", "/x.c", "./x.c", ".git/x", "sub/.x", f"{MANIFEST_NAME}/x.c"]
)
def test_an_unsafe_path_is_neither_written_nor_read(tmp_path, name):
    with pytest.raises(InputError, match="cannot be the name"):
        write(tmp_path, [holding("p", name)])
    write(tmp_path, [holding("p")])
    manifest = tmp_path / MANIFEST_NAME
    manifest.write_text(manifest.read_text().replace("sub/p.c", name))
    with pytest.raises(InputError, match="unsafe file name"):
        findings(tmp_path)


@pytest.mark.parametrize("name", ["sub", "SUB", "Sub/q.c"])
def test_a_subfolder_has_its_name_to_itself(tmp_path, name):
    with pytest.raises(InputError, match="clashes"):
        write(tmp_path, [holding("p"), holding("q", name)])
