"""XML and HTML in which users' text stays text."""

import html
import re

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


class Markup(str):
    """Text that is already escaped."""


def escaped(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    if isinstance(value, int | float):
        return Markup(value)
    return Markup(html.escape(NOT_XML.sub("", str(value))).replace("\n", "&#10;"))


def opening(name: str, /, **attributes: object) -> str:
    """In an attribute's name, _ stands for -, and is dropped at the end."""
    own = (
        f' {key.rstrip("_").replace("_", "-")}="{escaped(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{''.join(own)}>"


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    inner = "".join(escaped(child) for child in children if child is not None)
    return Markup(f"{opening(name, **attributes)}{inner}</{name}>")
