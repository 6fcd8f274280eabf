"""The links and pictures of the README and the manual lead somewhere."""

from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from tests.processes import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def tokens(page):
    """Parse a page as Help > Manual does."""
    markdown = MarkdownIt().enable("table").use(anchors_plugin, max_level=4)
    blocks = markdown.parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    parsed = {page.resolve(): tokens(page) for page in PAGES}
    headings = {page: {token.attrGet("id") for token in parsed[page]} for page in parsed}
    links = [
        (page, urlsplit(unquote(address)))
        for page in parsed
        for token in parsed[page]
        if (address := token.attrGet("href") or token.attrGet("src"))
    ]
    broken = []
    for page, link in links:
        target = (page.parent / link.path).resolve() if link.path else page
        found = link.fragment in headings.get(target, ()) if link.fragment else target.exists()
        if not (found or link.scheme):
            broken.append(f"{page.name}: {link.geturl()}")
    assert links and not broken
