import html
import json
import re
import shutil
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from limbwright import api
from limbwright.cli.report import report
from limbwright.errors import InputError
from limbwright.project.proving import public_key
from limbwright.project.requests import select
from limbwright.prover.postconditions.ladders import LADDER
from limbwright.prover.verdict import Status, Verdict, prove_kernel
from limbwright.report import findings
from limbwright.report.page import render_page

pytestmark = pytest.mark.xdist_group("report_page")  # so that the page is made once

SPEC = """
primes:
  tiny: {modulus: 2^31 - 1}
curves:
  toy: {model: montgomery, prime: tiny, A: 10, base: 3, scalars: {multiple: 4, top: 27, free: 27}}
"""


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.text, self.tags, self.ids, self.links, self.lines = text, Counter(), [], [], {}
        self._line = None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags[tag] += 1
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += [attributes[key] for key in ("href", "src") if key in attributes]
        self._line = attributes["id"] if tag == "i" else None

    def handle_endtag(self, tag):
        self._line = None

    def handle_data(self, data):
        if self._line:
            self.lines[self._line] = data


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "spec.yaml").write_text(SPEC)
    api.generate(select(["toy"], ["c64", "bmi2_asm"], [folder / "spec.yaml"]), folder)
    return folder


@pytest.fixture(scope="module")
def found(directory):
    return findings.examine(directory)


@pytest.fixture(scope="module")
def page(found):
    return Page(render_page(found))


@pytest.fixture
def known_proofs(found, monkeypatch):
    proofs = [entry.proof for entry in found.entries]
    monkeypatch.setattr(findings, "prove_units", lambda units, progress: proofs)
    return proofs


def invoke(directory, output, *flags):
    return CliRunner().invoke(report, [str(directory), "-o", str(output), *flags])


def test_the_page_needs_nothing_else(page):
    assert len(set(page.ids)) == len(page.ids)
    assert set(page.links) <= {f"#{name}" for name in page.ids}
    assert not {"script", "link", "img", "iframe"} & page.tags.keys()
    assert not re.search(r"url\(|@import", page.text)


def rows_in(text):
    rows = re.findall(r'<tr id="([\w.]+)">(.*?)</tr>', text, re.DOTALL)
    return {name: html.unescape(row) for name, row in rows}


def test_the_page_opens_with_every_public_function(page, found):
    rows = rows_in(page.text.partition('<article id="')[0])
    for proof in (entry.proof for entry in found.entries):
        identifier = proof.unit.identifier
        assert list(proof.functions) == list(LADDER)
        for name, verdict in proof.functions.items():
            row = rows[f"{identifier}.{name}"]
            assert LADDER[name].text.replace("`", "") in row
            assert "badge proved" in row
            assert set(re.findall(r'title="(.*?)"', row)) == set(verdict.assumptions)
            [place] = re.findall(r'href="#(\S+:\d+)"', row)
            assert re.match(rf"(int|void) {identifier}_{name}\(", page.lines[place])
    assert "What is assumed" in page.text


def test_every_kernel_is_shown(page, found):
    cards = dict(re.findall(r'<article id="(\w+/\w+)">(.*?)</article>', page.text, re.DOTALL))
    for unit in (entry.proof.unit for entry in found.entries):
        for kernel in (routine.kernel for routine in unit.routines):
            card = cards[f"{unit.identifier}/{kernel.name}"]
            for part in ("badge proved", "words below", "Limb layout", "Bits in use", "Tightest"):
                assert part in card
            assert ("Lane diagram" in card) == kernel.loop
    assert "exactly what the entries yield" in page.text


def test_links_lead_to_a_kernel_or_to_a_phase(page):
    links = Page(page.text[page.text.index('<article id="') :]).links
    targets = [page.lines[link[1:]].strip() for link in links if ":" in link]
    assert all(line.startswith(("static void toy_", "SYMBOL(toy_", "/* ")) for line in targets)
    bands = re.findall(r'href="#([^"]+)"><title>(\w+): multiply:', page.text)
    assert {place.split(":")[0][-2:] for place, _ in bands} == {".c", ".S"}
    assert all(page.lines[place].strip().startswith(f"/* {owner}:") for place, owner in bands)


def test_a_clean_directory_succeeds(directory, known_proofs, tmp_path):
    result = invoke(directory, tmp_path / "new" / "report.html", "--json")
    assert (result.exit_code, json.loads(result.output)["ok"]) == (0, True)
    assert "are proved" in (tmp_path / "new" / "report.html").read_text()


def test_edited_and_missing_files_are_named_and_escaped(directory, known_proofs, tmp_path):
    copy = shutil.copytree(directory, tmp_path / "copy")
    with (copy / "toy_c64.c").open("ab") as source:
        source.write(b"</pre><script>\xff</script>\n")
    (copy / "toy_bmi2_asm_asm.S").unlink()
    result = invoke(copy, tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text())
    assert result.exit_code == 1
    assert "toy_c64.c: edited" in result.output
    assert "toy_bmi2_asm_asm.S: missing" in result.output
    assert "The verdict does not cover toy_c64.c" in page.text
    assert "exactly what the entries yield" not in page.text
    assert "script" not in page.tags
    assert not [link for link in page.links if link.startswith("#toy_c64.c:")]
    assert [link for link in page.links if link.startswith("#toy_bmi2_asm.c:")]
    assert set(page.links) <= {f"#{name}" for name in page.ids}


def test_a_refuted_kernel_is_shown_as_such(directory, known_proofs, tmp_path):
    proof = known_proofs[0]
    routine = next(each for each in proof.unit.routines if each.kernel.name == "mul")
    result, *operands = routine.kernel.parameters
    too_tight = replace(result, bounds=(1,) * len(result.bounds))
    kernel = replace(routine.kernel, parameters=(too_tight, *operands))
    unit = replace(proof.unit, routines=[replace(routine, kernel=kernel)])
    verdicts = {public_key(name): verdict for name, verdict in proof.functions.items()}
    known_proofs[0] = replace(proof, unit=unit, verdicts=verdicts | {"mul": prove_kernel(kernel)})
    result = invoke(directory, tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text()
    assert result.exit_code == 1
    assert "mul: REFUTED" in result.output
    assert all(part in text for part in ("Some proofs failed", "badge refuted", "Witness"))


def test_a_refuted_function_is_shown_with_its_input(directory, known_proofs, tmp_path):
    proof, refuted = (
        known_proofs[0],
        Verdict(Status.REFUTED, "out is <0>", {"scalar": [(1,), (2,)]}),
    )
    known_proofs[0] = replace(proof, verdicts={**proof.verdicts, public_key("scalarmult"): refuted})
    result = invoke(directory, tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text()
    row = rows_in(text)[f"{proof.unit.identifier}.scalarmult"]
    assert result.exit_code == 1
    assert all(part in text for part in ("Some proofs failed", "out is &lt;0&gt;"))
    assert all(part in row for part in ("badge refuted", "scalar = [1, 2]"))


@pytest.mark.parametrize(
    ("output", "cause"), [("toy_c64.c", "would overwrite"), ("toy_c64.c/x.html", "cannot write")]
)
def test_a_bad_output_is_refused(directory, known_proofs, output, cause):
    before = (directory / "toy_c64.c").read_bytes()
    error = invoke(directory, directory / output).exception
    assert isinstance(error, InputError)
    assert cause in error.cause
    assert (directory / "toy_c64.c").read_bytes() == before


def test_a_folder_without_a_manifest_is_refused(tmp_path):
    assert isinstance(invoke(tmp_path, tmp_path / "report.html").exception, InputError)
    assert not (tmp_path / "report.html").exists()
