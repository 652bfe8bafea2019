"""A column of numbers: which decimal mark it shows, and which unit is read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.reading.number_arrays import parse_texts
from engine.data.reading.number_text import is_currency, read_number
from engine.data.reading.progress import in_blocks
from engine.types import Floats, Indices, Mask, Monitor


def under_both_marks(texts: Iterable[str]) -> "Numbers":
    with_point, with_comma = np.array([read_number(t)[:2] for t in set(texts)]).reshape(-1, 2).T
    return Numbers(with_point, with_comma)


@dataclass(frozen=True, eq=False, slots=True)
class Numbers:
    """A column's distinct texts under each decimal mark."""

    with_point: Floats
    with_comma: Floats
    needs_unit: bool = False  # so a bare number in the column cannot be trusted
    is_money: bool = False

    @property
    def either(self) -> Floats:
        return np.where(np.isnan(self.with_point), self.with_comma, self.with_point)

    @property
    def doubtful(self) -> Mask:
        """Texts such as 1,234, which both marks can read."""
        return np.abs(self.with_point - self.with_comma) > 0

    @property
    def proven_marks(self) -> set[str]:
        """The marks that some text cannot be read without."""
        no_point, no_comma = np.isnan(self.with_point), np.isnan(self.with_comma)
        proofs = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
        return {mark for mark, proof in proofs.items() if proof.any()}

    @property
    def hints_at_thousands(self) -> bool:
        """As 950 does beside 1.234, or 7 beside 1.200: a fraction would have been 7.000."""
        dotted = self.with_comma[np.abs(self.with_comma) > np.abs(self.with_point)]
        whole = np.abs(self.with_point[self.with_point == self.with_comma]).max(initial=0)
        return bool(len(dotted) and (whole >= 100 or (whole and (dotted % 10 == 0).any())))

    def under(self, mark: str) -> Floats:
        return self.with_point if mark == "." else self.with_comma


def read_numbers(texts: Sequence[str], counts: Indices, bare: int, monitor: Monitor) -> Numbers:
    """Read texts that occur `counts` times in a column that also holds `bare` plain numbers.

    Only the column's commonest unit is read: 900 g among kilograms is not 900.
    """
    units: dict[str, int] = {"": 0}
    blocks = [parse_texts(block) for block in in_blocks(texts, monitor)] or [parse_texts(())]
    values = np.concatenate([block.values for block in blocks], axis=1)
    unit_of = np.concatenate(
        [np.take([units.setdefault(u, len(units)) for u in b.units], b.unit_codes) for b in blocks]
    )
    kept = [0]
    if len(units) > 1:
        # Zero is zero in any unit.
        readable = (np.abs(values) > 0).any(axis=0)
        tally = Counter(dict(zip(units, np.bincount(unit_of, counts * readable), strict=True)))
        tally[""] += bare
        kept = [units[unit] for unit in _units_kept(tally)]
        values[:, ~np.isin(unit_of, kept) & readable] = np.nan
    is_money = any(map(is_currency, units))
    return Numbers(values[0], values[1], needs_unit=0 not in kept, is_money=is_money)


def _units_kept(tally: Counter[str]) -> list[str]:
    ranked = [unit for unit, _ in tally.most_common()]
    first_named = next(filter(None, ranked))
    # People type a currency sign on some amounts and leave it off others.
    return ["", first_named] if is_currency(first_named) else ranked[:1]
