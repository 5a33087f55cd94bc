"""Writes the C++ blocks of some Markdown pages as one program: gather_code.py OUTPUT PAGE...

A block that ends with a brace in its first column defines functions, and its main is called. The
other blocks of a page are statements, and run in order as one function.
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^```cpp\n(.*?)^```", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include .*", re.MULTILINE)


def gather(pages):
    headers = ("postern/postern.hpp", "iostream", "sstream", "support/scratch_folder.hpp")
    includes = [f"#include <{header}>" for header in headers]
    parts, calls = [], []
    for number, page in enumerate(pages):
        text = page.read_text()
        definitions = statements = ""
        for block in BLOCK.finditer(text):
            includes += INCLUDE.findall(block[1])
            line = text.count("\n", 0, block.start(1)) + 1
            code = f'#line {line} "{page}"\n{INCLUDE.sub("", block[1])}'
            if code.endswith("\n}\n"):
                definitions += code
            else:
                statements += code
        if "int main() {" in definitions:
            calls.append(f"if (page{number}::main() != 0) return 1;")
        calls.append(f"page{number}::run();")
        parts.append(f"namespace page{number} {{\n{definitions}void run() {{\n{statements}}}\n}}")
    if not any("main" in call for call in calls):
        sys.exit("the pages hold no program")
    main = ["int main() {", "const postern::test::ScratchFolder folder;", *calls, "}\n"]
    return "\n".join(includes + parts + main)


Path(sys.argv[1]).write_text(gather([Path(page) for page in sys.argv[2:]]))
