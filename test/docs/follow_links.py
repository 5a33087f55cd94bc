"""Fails if a relative link of these Markdown pages leads to no file or no heading."""

import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```|`[^`\n]*\]\([^`\n]*`", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: {name}#{anchor} leads nowhere"


sys.exit("\n".join(link for page in sys.argv[1:] for link in broken_links(Path(page))) or 0)
