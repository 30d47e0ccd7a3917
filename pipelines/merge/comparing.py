"""What changed from some drives to others. All are aligned together, as in a merge."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from ..monitor import Progress
from ..pool import Where
from ..store.survey import Survey
from ..types import Change
from .change_list import ChangeList
from .fusion.records import Fused
from .scratch_maps import take
from .solving import compare, solutions


def compare_drives(
    old: Path, new: Path, found: ChangeList, where: Where, progress: Progress
) -> None:
    """Drives that both have count as old, so a map can be held against its own earlier copy."""
    with Survey.write(found.folder / "both.gpkg", "map") as both, both.transaction():
        take(both, old, found.warnings, progress)
        first_new = (intake := take(both, new, found.warnings, progress)).first_pass
        passes = both.passes.all()
        old_s = [p.start_s for p in passes if p.start_s is not None and p.fid < first_new]
        new_s = [p.start_s for p in passes if p.start_s is not None and p.fid >= first_new]
        if not intake.added:
            found.warnings.append(f"{new.name} has no drive that {old.name} lacks.")
        elif not both.estimates.share_a_tile(first_new):
            found.warnings.append(f"The drives of {old.name} and {new.name} share no road.")
        elif old_s and new_s and fmean(old_s) > fmean(new_s):
            found.warnings.append(f"The drives of {new.name} are the earlier. Give OLD first.")
        new_kinds = {kind for p in passes if p.fid >= first_new for kind in p.kinds}
        if intake.added and (only_old := {kind for p in passes for kind in p.kinds} - new_kinds):
            kinds = ", ".join(sorted(only_old))
            found.warnings.append(f"{new.name} didn't look for {kinds}, so none shows as removed.")
        found.cover(both, first_new)
        for _, _, made in solutions(both, partial(compare, first_new), where, progress):
            for fused in made:
                _add(both, fused, found)


def _add(both: Survey, fused: Fused, found: ChangeList) -> None:
    key = fused.element.id
    if fused.stretches:  # It is a stretch of a line, which is a map's or else a drive's own.
        first = (fused.before or fused.best).element.id
        key = max(fused.formerly, key=fused.formerly.__getitem__, default=first)
    after = None if fused.element.change is Change.REMOVED else fused.best
    crops = (both.estimates.crop(one.fid) if one else None for one in (fused.before, after))
    found.add(replace(fused.element, element=key), *crops)
