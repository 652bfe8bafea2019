"""Numbers as people type them."""

import math
import re
import unicodedata

from engine.errors import InputError


def typed_number(text: str) -> float:
    """A number typed into a field, with a decimal point or a decimal comma."""
    plain = unicodedata.normalize("NFKC", "".join(text.split()).replace("×10", "e"))
    plain = plain.replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        raise InputError(
            f"“{text}” could hold a decimal comma or a thousands separator.",
            f"Type {plain.replace(',', '.')} or {plain.replace(',', '')}.",
        )
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    try:
        value = float(plain.replace(",", "" if grouped else "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text}” is not a number.", "Type one such as 0.25 or 1e-3.")
    return value
