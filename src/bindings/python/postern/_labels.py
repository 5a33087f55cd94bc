"""Reads the fields of Label.of again. A list is its length, and then its items."""

import re
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from ._errors import ParameterError
from ._native import Label


def unpack(label: Label, types: tuple[object, ...]) -> tuple[Any, ...]:
    def refusal(cause: str) -> ParameterError:
        return ParameterError(
            f"the fields of {label!r:.200} {cause}; give Label.of the types that the scheme takes"
        )

    def read(kind: object, parts: Iterator[str]) -> Any:
        if kind not in (int, str) and get_origin(kind) is not list:
            raise TypeError(f"a label holds int, str and list[...] of those, not {kind!r}")
        text = next(parts, None)
        if text is None:
            raise refusal("are too few")
        if kind is str:
            return text
        # In its one spelling, so that no value has two labels.
        if not re.fullmatch("0|-?[1-9][0-9]*" if kind is int else "0|[1-9][0-9]*", text):
            raise refusal(
                f"have {text!r:.60} in place of {'an integer' if kind is int else 'a length'}"
            )
        if kind is int:
            return int(text)
        return [read(get_args(kind)[0], parts) for _ in range(int(text))]

    if label.kind != "fields":
        raise refusal("were not made by Label.of")
    parts = iter(label.parts)
    fields = tuple(read(kind, parts) for kind in types)
    if next(parts, None) is not None:
        raise refusal("are too many")
    return fields
