#!/usr/bin/env python3
"""Lists the public names that the program in test/api never uses, and fails if there are any."""

import sys
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, Diagnostic, Index

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "test/api"
SCOPES = {
    CursorKind.CLASS_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.ENUM_DECL,
    CursorKind.FRIEND_DECL,
    CursorKind.NAMESPACE,
    CursorKind.STRUCT_DECL,
}
ENTRIES = {
    CursorKind.CONCEPT_DECL,
    CursorKind.CONSTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
    CursorKind.CXX_METHOD,
    CursorKind.ENUM_CONSTANT_DECL,
    CursorKind.FIELD_DECL,
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.VAR_DECL,
}


def place(declaration: Cursor) -> str:
    """Where it is first declared, which a template shares with its instances."""
    location = declaration.canonical.location
    return f"{location.file}:{location.line}:{location.column}"


def is_public(declaration: Cursor) -> bool:
    parameters = (item for item in declaration.get_children() if item.kind == CursorKind.PARM_DECL)
    return (
        declaration.spelling != "detail"
        and declaration.access_specifier in (AccessSpecifier.PUBLIC, AccessSpecifier.INVALID)
        and not any("detail::" in parameter.type.spelling for parameter in parameters)
    )


def is_exempt(declaration: Cursor) -> bool:
    """Whether it only copies or moves, or is deleted."""
    return bool(
        declaration.is_copy_constructor()
        or declaration.is_move_constructor()
        or declaration.spelling == "operator="
        or declaration.is_deleted_method()
    )


def entry_points(scope: Cursor) -> Iterator[Cursor]:
    for declaration in filter(is_public, scope.get_children()):
        if declaration.kind in SCOPES:
            yield from entry_points(declaration)
        elif declaration.kind in ENTRIES and not is_exempt(declaration):
            yield declaration


def parse(source: Path) -> Cursor:
    includes = [f"-I{folder}" for folder in ROOT.glob("src/**/include")]
    unit = Index.create().parse(source, ["-std=c++20", "-DWITH_NTL", *includes])
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            sys.exit(str(diagnostic))
    return unit.cursor


def main() -> None:
    public: dict[str, str] = {}
    used: set[str] = set()
    for source in sorted(PROGRAM.glob("*.cpp")):
        if "detail" in source.read_text():
            sys.exit(f"{source} names postern::detail, which a user's program may not")
        for item in parse(source).get_children():
            if item.kind == CursorKind.NAMESPACE and item.spelling == "postern":
                if Path(str(item.location.file)).is_relative_to(ROOT / "src"):
                    public |= {place(entry): entry.displayname for entry in entry_points(item)}
            elif str(item.location.file) == str(source):
                used |= {place(use.referenced) for use in item.walk_preorder() if use.referenced}
    unused = sorted(public.keys() - used)
    for where in unused:
        print(f"{where}: {public[where]} is public, and test/api does not use it")
    print(f"test/api uses {len(public) - len(unused)} of {len(public)} public entry points")
    sys.exit(1 if unused or not public else 0)


if __name__ == "__main__":
    main()
