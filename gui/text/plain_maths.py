"""The Working's equations as plain text."""

import re
from collections.abc import Sequence

from engine.numerals import superscript
from gui.board.notation import subscript
from gui.text.pieces import Equation, Matrix, Piece, Plain, Ratio, System

_COMMANDS = {
    **{"theta": "θ", "beta": "β", "eta": "η", "mu": "μ", "lambda": "λ", "sigma": "σ"},
    **{"nabla": "∇", "partial": "∂", "sum": " Σ ", "log": " log ", "cdot": "·"},
    **{"quad": "; ", ",": " ", "|": "‖", "left": "", "right": "", "mathrm": " ", "text": ""},
    **{"Sigma": "Σ", "leftarrow": " ← "},
}
_RULES = (
    (r"\^\{\\top\}", "ᵀ"),
    (r"\\hat ?(\w)", "\\1\N{COMBINING CIRCUMFLEX ACCENT}"),
    (r"\\text\{([^{}]*)\}", r"\1"),
    (r"\^\{(-[a-z])\}", r"^(\1)"),
    (r"(\\frac|\})\{([^{}]+[-+][^{}]+)\}", r"\1{(\2)}"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1/\2) "),
    (r"/(\d+[a-z])\)", r"/(\1))"),
    (r"\\sqrt\{([^{}]*)\}", r"√(\1)"),
    (r"_i", "ᵢ"),
    (r"=", " = "),
)


def as_text(notes: str, equations: Sequence[Equation]) -> str:
    """A matrix is written by rows, as [1, 2; 3, 4]."""
    bodies = (" ".join(map(_piece, equation.pieces)) for equation in equations)
    blocks = (f"{each.caption}\n{body}" for each, body in zip(equations, bodies, strict=True))
    return re.sub(" +", " ", "\n\n".join(filter(None, (notes, *blocks)))).replace(" ;", ";") + "\n"


def _piece(piece: Piece) -> str:
    if isinstance(piece, Plain):
        return piece.text
    if isinstance(piece, Ratio):
        top, bottom = (f"({side})" if " " in side else side for side in (piece.top, piece.bottom))
        return f"({top}/{bottom})"
    if isinstance(piece, Matrix):
        return f"[{'; '.join(map(', '.join, piece.cells))}]" + "⁻¹" * piece.inverted
    if isinstance(piece, System):
        return "\n".join(" ".join(row).strip() for row in piece.cells)
    text = piece.latex
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\\([a-zA-Z]+|.) ?", lambda found: _COMMANDS.get(found[1], found[1]), text)
    text = re.sub(r"\^(\d|\{-?\d+\})", lambda found: superscript(int(found[1].strip("{}"))), text)
    text = re.sub(r"_(\d|\{\d+\})", lambda found: subscript(int(found[1].strip("{}"))), text)
    return re.sub("[{}]", "", text).replace("-", "−").strip()
