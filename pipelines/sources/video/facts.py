"""What a video says of itself: when it was made, and whether it is 360°."""

from dataclasses import dataclass
from pathlib import Path

from .. import times
from . import gpmf, tracks
from .atoms import Atom, Header

SECONDS_1904_TO_1970 = 2_082_844_800
_PLAUSIBLE_S = (631_152_000, 4_102_444_800)  # 1990 to 2100; a clock that was never set is earlier
_SPHERICAL_V1 = bytes.fromhex("ffcc8263f8554a938814587a02521fdd")
_SPHERICAL_SUFFIXES = (".360", ".insv")
_VISUAL_FIELDS_BYTES = 78  # of a video track's description, before its own boxes
_MOST_TAG_BYTES, _MOST_SETTINGS_BYTES = 256, 1 << 16
_ANDROID = b"com.android.version"
_GOPRO_ZONE = b"TZON"  # The GoPros that state their zone keep their times in UTC.
_DATES = (b"com.apple.quicktime.creationdate", b"\xa9day")


@dataclass(frozen=True)
class Facts:
    created_s: float | None = None  # by the camera's clock, and cut to the second
    zoned: bool = False  # if not, the camera may have written its local time as UTC
    spherical: bool = False
    is_utc: bool = False  # Its maker is known to keep to the standard in this.
    is_android: bool = False


def describe(path: Path) -> Facts:
    """What can't be read is left unknown."""
    named_spherical = path.suffix.lower() in _SPHERICAL_SUFFIXES
    try:
        with path.open("rb") as file:
            root = Atom.root(file)
            movie = root.find(b"moov")
            tags, stored = _tags(movie), movie.find(b"udta", b"GPMF").read(_MOST_SETTINGS_BYTES)
            settings, zoned_s = dict(gpmf.device_entries(stored)), _zoned_s(tags)
            cube_map = settings.get(b"PRJT", b"").startswith(b"EAC")
            return Facts(
                zoned_s or _created_s(root),
                zoned_s is not None,
                named_spherical or cube_map or any(map(_is_spherical, movie.all(b"trak"))),
                is_utc=_ANDROID in tags or _GOPRO_ZONE in settings,
                is_android=_ANDROID in tags,
            )
    except OSError:
        return Facts(spherical=named_spherical)


def _created_s(root: Atom) -> float | None:
    return _plausible(Header.of(root.find(b"moov", b"mvhd")).created - SECONDS_1904_TO_1970)


def _plausible(time_s: float) -> float | None:
    return float(time_s) if _PLAUSIBLE_S[0] < time_s < _PLAUSIBLE_S[1] else None


def _zoned_s(tags: dict[bytes, str]) -> float | None:
    try:
        moment = times.parse_time(_first(tags, _DATES))
    except (ValueError, OverflowError):
        return None
    return _plausible(times.seconds(moment)) if moment.tzinfo else None


def _tags(movie: Atom) -> dict[bytes, str]:
    """QuickTime's user data, and its keyed or iTunes-style metadata."""
    user = movie.find(b"udta")
    tags = {box.kind: _text(box.read(_MOST_TAG_BYTES, skip=4)) for box in user.children()}
    for meta in (user.find(b"meta"), movie.find(b"meta")):
        versioned = meta.read(4) == b"\0\0\0\0"  # in MP4, but not in QuickTime
        parts = {box.kind: box for box in meta.children(skip=4 * versioned)}
        keys = parts[b"keys"].children(skip=8) if b"keys" in parts else ()
        names = {at.to_bytes(4, "big"): key.read(_MOST_TAG_BYTES) for at, key in enumerate(keys, 1)}
        for item in parts[b"ilst"].children() if b"ilst" in parts else ():
            value = item.find(b"data").read(_MOST_TAG_BYTES, skip=8)
            tags[names.get(item.kind, item.kind)] = _text(value)
    return tags


def _first(tags: dict[bytes, str], keys: tuple[bytes, ...]) -> str:
    return next((tags[key] for key in keys if tags.get(key)), "")


def _text(value: bytes) -> str:
    text = value[:_MOST_TAG_BYTES].partition(b"\0")[0].decode(errors="replace")
    return "".join(filter(str.isprintable, text)).strip()


def _is_spherical(track: Atom) -> bool:
    """By either version of Google's Spherical Video metadata."""
    entry = tracks.description(track)
    inside = entry.children(skip=_VISUAL_FIELDS_BYTES) if entry else ()
    return any(box.kind == b"sv3d" for box in inside) or any(
        box.read(16) == _SPHERICAL_V1 for box in track.all(b"uuid")
    )
