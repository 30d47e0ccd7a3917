"""National codes for signs."""

import csv
from dataclasses import dataclass
from importlib.resources import files

from .names import without_design

NO_CODE = "-"  # It says that a design lacks the code of its type.


@dataclass(frozen=True)
class SignCodes:
    by_country: dict[str, dict[str, str]]  # and then by label, or by `label/design`

    @classmethod
    def shipped(cls) -> "SignCodes":
        text = (files("roadcap.configs") / "sign-codes.csv").read_text(encoding="utf-8")
        rows = list(csv.DictReader(text.splitlines()))
        countries = [name for name in rows[0] if name != "label"]
        return cls({c: {row["label"]: row[c] for row in rows if row[c]} for c in countries})

    def overridden(self, own: "SignCodes") -> "SignCodes":
        """A user's code for a label holds for all of its designs, but for those that they list."""
        merged = dict(self.by_country)
        for region, table in own.by_country.items():
            rows = merged.get(region, {}).items()
            merged[region] = {
                n: code for n, code in rows if n.partition("/")[0] not in table
            } | table
        return SignCodes(merged)

    def of(self, label: str | None, region: str | None, design: str | None = None) -> str | None:
        """A design with no row of its own has its type's code."""
        table, plain = self.by_country.get(region or "", {}), without_design(label or "").lower()
        code = table.get(f"{plain}/{design}") or table.get(plain)
        return None if code == NO_CODE else code
