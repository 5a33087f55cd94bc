"""The `postern` command. The program in bin/ has every command but `plot`."""

import os
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    words = sys.argv[1:]
    if words[:1] == ["plot"]:
        from . import plot

        sys.exit(plot.main(words[1:], "postern plot"))
    program = str(Path(__file__).parent / "bin" / "postern")
    os.execv(program, [program, *words])


if __name__ == "__main__":
    main()
