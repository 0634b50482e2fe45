"""The manual's links."""

import re

from tests.support import ROOT

ADD_ON = ROOT / "resources/godot/addons/pyrelago"
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *ADD_ON.rglob("*.md")]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", re.sub(r"\]\(.*?\)", "", prose_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    links = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in links]


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    links = [(page.name, target, anchor) for page in PAGES for target, anchor in links_of(page)]
    assert len(links) > 100
    assert [link for link in links if not link[1].exists() or (link[2] and link[2] not in anchors_of(link[1]))] == []


def test_the_add_ons_readme_links_all_its_pages_and_they_link_nothing_that_an_export_lacks():
    pages = set(ADD_ON.rglob("*.md"))
    assert {target for target, _ in links_of(ADD_ON / "README.md")} >= pages - {ADD_ON / "README.md"}
    assert {target for page in pages for target, _ in links_of(page)} <= pages
