"""The manual hangs together."""

import re

import pytest

from support.checkout import CHECKOUT

DOCS = sorted(CHECKOUT.glob("docs/*.md"))
PAGES = [CHECKOUT / "README.md", *DOCS, *sorted(CHECKOUT.glob("examples/**/README.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_every_link_leads_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "a.md").write_text("# A `b`\n[1](#a-b) [2](a.md#c) [3](b.md)\n")
    assert list(broken_links(tmp_path / "a.md")) == ["a.md#c", "b.md"]


def test_the_readme_links_every_page():
    readme = (CHECKOUT / "README.md").read_text()
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in readme] == []
