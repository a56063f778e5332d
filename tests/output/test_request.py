import shlex
from pathlib import Path

from limbwright.output import Request


def test_command_for_the_catalogue(tmp_path):
    request = Request("p448", "avx2", options={"schedule": "4way", "layout": "16x28"})
    assert request.key == ("p448", "avx2")
    assert request.command(tmp_path) == (
        "limbwright generate p448 --target avx2 --layout 16x28 --schedule 4way -o ."
    )


def test_command_quotes_expressions_and_paths(tmp_path):
    request = Request("q", "c64", (tmp_path / "Jo's specs" / "a.yaml",), "2^127 * 3 - 1")
    assert shlex.split(request.command(tmp_path / "out")) == [
        *("limbwright", "generate", "--prime", "2^127 * 3 - 1", "--name", "q"),
        *("--spec", "../Jo's specs/a.yaml", "--target", "c64", "-o", "."),
    ]


def test_command_does_not_depend_on_the_current_directory(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path)
    outside = Request("q", "c64", (Path("a.yaml"),)).command(Path("out"))
    monkeypatch.chdir("out")
    assert Request("q", "c64", (Path("../a.yaml"),)).command(Path(".")) == outside


def test_spec_paths_work_from_inside_a_linked_directory(tmp_path):
    (tmp_path / "deep" / "out").mkdir(parents=True)
    (tmp_path / "link").symlink_to("deep/out")
    request = Request("q", "c64", (tmp_path / "a.yaml",))
    assert request.relative_specs(tmp_path / "link") == ["../../a.yaml"]


def test_requests_can_be_set_members():
    assert len({Request("q", "c64", options={"layout": x}) for x in ("5x51", "5x51", "4x64")}) == 2
