"""What a country's code says about its signs."""

import re
from collections.abc import Collection, Mapping

# ISO 3166 codes. The mixed ones draw on both conventions, or aren't known to keep to one.
_VIENNA = """
AD AE AL AM AT AX AZ BA BE BG BH BY CH CY CZ DE DK DZ EE EG ES FI FO FR GB GE GG GI GR HK HR HU
IL IM IN IR IS IT JE KG KR KW KZ LI LT LU LV MA MC MD ME MK MT NL NO OM PL PT QA RO RS RU SA SE
SI SK SM TJ TM TN TR UA UZ VA VN XK ZA
"""
_MUTCD = "AS CA GU MP PR US VI"
_MIXED = """
AF AG AI AO AQ AR AU AW BB BD BF BI BJ BL BM BN BO BQ BR BS BT BV BW BZ CC CD CF CG CI CK CL CM
CN CO CR CU CV CW CX DJ DM DO EC EH ER ET FJ FK FM GA GD GF GH GL GM GN GP GQ GS GT GW GY HM HN
HT ID IE IO IQ JM JO JP KE KH KI KM KN KP KY LA LB LC LK LR LS LY MF MG MH ML MM MN MO MQ MR MS
MU MV MW MX MY MZ NA NC NE NF NG NI NP NR NU NZ PA PE PF PG PH PK PM PN PS PW PY RE RW SB SC SD
SG SH SJ SL SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TK TL TO TT TV TW TZ UG UM UY VC VE VG VU
WF WS YE YT ZM ZW
"""
_MPH = "AG AI AS BS BZ DM FK GB GD GG GU IM JE KN KY LC LR MP MS PR SH TC US VC VG VI"
_KEEP_LEFT = """
AG AI AU BB BD BM BN BS BT BW CC CK CX CY DM FJ FK GB GD GG GS GY HK ID IE IM IN JE JM JP KE KI KN
KY LC LK LS MO MS MT MU MV MW MY MZ NA NF NP NR NU NZ PG PK PN SB SC SG SH SR SZ TC TH TK TL TO TT
TV TZ UG VC VG VI WS ZA ZM ZW
"""
_FAMILIES = {
    code: family
    for family, codes in (("vienna", _VIENNA), ("mutcd", _MUTCD), (None, _MIXED))
    for code in codes.split()
}
_OTHER_NAMES = {"UK": "GB", "USA": "US", "FALSE": "NO"}  # YAML reads Norway's as false
# In Brazil a ring with no bar says what must, and not what mustn't, use the road.
_LOCAL_MEANINGS = {
    ("BR", "regulatory--no-bicycles/plain"): "regulatory--bicycles-only",
    ("BR", "regulatory--no-heavy-goods-vehicles/plain"): "regulatory--trucks-only",
}
_HIGHEST_MPH = 85
_BRITISH = ("GB", "GG", "IM", "JE")
_HIGHEST_BRITISH_MPH = 70
_LIMIT = "regulatory--maximum-speed-limit-"
_SPEED = re.compile(r"(?:speed-limit|minimum-speed)-(\d+)")


def country(given: object) -> str:
    code = str(given).strip().upper()
    if (code := _OTHER_NAMES.get(code, code)) not in _FAMILIES:
        raise ValueError("Give a country's two-letter code, such as US or DE")
    return code


def speed_unit(label: str | None, region: str | None) -> str | None:
    """Returns km/h or mph for a speed sign, else None."""
    if not (label and region and _SPEED.search(label)):
        return None
    return "mph" if region in _MPH.split() else "km/h"


def keeps_left(region: str) -> bool:
    return region in _KEEP_LEFT.split()


def follows_mutcd(region: str | None) -> bool:
    """There a yellow line bounds the traffic that goes one way, and a white one lies within it."""
    return _FAMILIES.get(region or "") == "mutcd"


def local_meaning(label: str, region: str | None) -> str:
    return _LOCAL_MEANINGS.get((region or "", label), label)


def is_foreign(label: str, region: str, families: Mapping[str, Collection[str]]) -> bool:
    """A label that is in no family, such as a user's own, belongs everywhere."""
    if (speed := _SPEED.search(label)) and speed_unit(label, region) == "mph":
        return int(speed[1]) > (_HIGHEST_BRITISH_MPH if region in _BRITISH else _HIGHEST_MPH)
    if speed and label.startswith(_LIMIT) and int(speed[1]) % 10 == 0:
        return False  # Canada and others put km/h on American faces.
    own = families.get(_FAMILIES[region] or "")
    return own is not None and label not in own and any(label in f for f in families.values())
