"""Evaluates an equation as a student's calculator would: ten digits to a number, no more."""

import re
import unicodedata

import numpy as np


def calculate(equation, **columns):
    text = equation.replace("\u200e", "").rpartition(" = ")[2].replace("−", "-").replace("·", "*")
    text = re.sub("×10([⁻⁰¹²³⁴-⁹]+)", lambda m: "e" + _plain(m[1]), text)
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda m: "**" + _plain(m[0]), text)
    for digits in re.findall(r"(?<![\w.])[\d.]+", text):
        assert len(digits.replace(".", "").strip("0")) <= 10, f"{digits} is too long to type"
    text = re.sub(r"(?<=\d) (?=[^-+ ])", "*", text)
    return eval(text, {"σ": lambda score: 0.5 + np.tanh(score / 2) / 2}, columns)


def _plain(superscript):
    return unicodedata.normalize("NFKC", superscript).replace("−", "-")
