"""The organisation's own fields, as a config file declares them."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from ...pipelines.errors import InputError
from ...pipelines.settings import OneOrMore, Section
from ...pipelines.store.changes import FIELD_NAME, MOST_FIELDS
from ...pipelines.types import kind_named

_MOST_CHOICES = 500


def _as_typed(choice: Any) -> Any:
    """YAML reads yes and no as truth values, and a sheeting's type 3 as a number."""
    if isinstance(choice, float):
        raise ValueError("Put it in quotes")
    if isinstance(choice, bool):
        return "yes" if choice else "no"
    return " ".join(str(choice).split()) if isinstance(choice, int | str | date) else choice


_Words = Annotated[str, BeforeValidator(_as_typed), Field(min_length=1, max_length=200)]


class OwnField(Section):
    title: _Words | None = None
    type: Literal["text", "number", "date"] = "text"
    choices: Annotated[list[_Words], Field(max_length=_MOST_CHOICES)] = []
    kinds: Annotated[list[Annotated[str, AfterValidator(kind_named)]], OneOrMore] = []

    @model_validator(mode="before")
    @classmethod
    def _shortened(cls, given: Any) -> Any:
        """A bare name is a text field, a list is its choices, and a word is its type."""
        if isinstance(given, list | str):
            return {"choices" if isinstance(given, list) else "type": given}
        return {} if given is None else given

    @model_validator(mode="after")
    def _has_one_form(self) -> "OwnField":
        if self.choices and self.type != "text":
            raise ValueError("Give it choices or a type, not both")
        return self

    def takes(self, value: object) -> bool:
        if self.type == "number":
            return isinstance(value, int | float)
        if self.type == "date":
            try:
                return date.fromisoformat(str(value)).isoformat() == value
            except ValueError:
                return False
        return isinstance(value, str) and (not self.choices or value in self.choices)


class ReviewSettings(Section):
    fields: dict[str, OwnField] = {}

    @field_validator("fields", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return dict.fromkeys(map(str, given or ())) if isinstance(given, list | None) else given

    @field_validator("fields")
    @classmethod
    def _can_be_columns(cls, fields: dict[str, OwnField]) -> dict[str, OwnField]:
        for name in (name for name in fields if not re.fullmatch(FIELD_NAME, name)):
            plain = kind_named(name).replace("-", "_")[:40]
            like = plain if re.fullmatch(FIELD_NAME, plain) else "post_type"
            raise ValueError(f"Name '{name[:40]}' as a column, such as {like}, and give it a title")
        for name in (name for name in fields if f"own_{name}" in fields):
            raise ValueError(f"Rename own_{name}, which an export may call {name} too")
        if len(fields) > MOST_FIELDS:
            raise ValueError(f"Give up to {MOST_FIELDS}")
        return fields


def require_declared(values: Mapping[str, object], declared: Mapping[str, OwnField]) -> None:
    for name, value in values.items():
        if name not in declared:
            raise InputError(
                name, "this field isn't declared", "Start the viewer with its --config."
            )
        if value is not None and not (own := declared[name]).takes(value):
            wanted = f"one of {', '.join(own.choices)}" if own.choices else f"a {own.type}"
            raise InputError(name, "it can't be so", f"Give {wanted}.")
