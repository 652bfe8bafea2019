"""From a table in memory and a formula to the coefficients, beside statsmodels' formulas."""

import sys
import time

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import engine
from engine.data.formula import parse_formula, sample_of
from engine.data.table import Column, Kind, Table

MODELS = [
    ("linear", "y ~ x + kind"),
    ("linear", "np.log(pay) ~ x * kind + C(rank)"),
    ("linear", "y ~ x + place"),
    ("logistic", "won ~ x + kind"),
    ("logistic", "won ~ x * kind + C(rank)"),
    ("logistic", "won ~ x + place"),
]
LEVELS = {"kind": 3, "place": 30}


def data(rows):
    random = np.random.default_rng(rows)
    codes = {name: random.integers(0, count, rows) for name, count in LEVELS.items()}
    x, rank = random.normal(5, 2, rows), random.integers(1, 5, rows)
    score = 0.3 * x - 0.4 * codes["kind"] + 0.02 * codes["place"] - 0.3 * rank
    y = score + random.normal(size=rows)
    numbers = {"x": x, "rank": rank * 1.0, "y": y, "pay": np.exp(y), "won": (y > 0) * 1.0}
    labels = {name: tuple(f"{name} {at:02}" for at in range(n)) for name, n in LEVELS.items()}
    # Categorical columns are statsmodels' quickest.
    words = {name: pd.Categorical.from_codes(codes[name], labels[name]) for name in LEVELS}

    def table():
        """A new one each time, so that nothing is cached."""
        texts = (Column(name, codes[name] * 1.0, Kind.TEXT, labels[name]) for name in LEVELS)
        return Table((*(Column(*each) for each in numbers.items()), *texts))

    return table, pd.DataFrame(numbers | words)


def ours(model, formula, table):
    sample = sample_of(table, *parse_formula(formula, table))
    return engine.fit(sample.X, sample.y, model=model).optimum.parameters


def theirs(model, formula, frame):
    if model == "linear":
        return smf.ols(formula, frame).fit().params
    return smf.logit(formula, frame).fit(disp=0).params


def best(repeats, work, model, formula, source):
    times = []
    for _ in range(repeats):
        given, start = source(), time.perf_counter()
        found = work(model, formula, given)
        times.append(time.perf_counter() - start)
    return 1000 * min(times), np.sort(found)


def main(sizes):
    print("| Model | Formula | " + " | ".join(f"{rows:,} rows" for rows in sizes) + " |")
    print("|---|---|" + "--:|" * len(sizes))
    sources = {rows: data(rows) for rows in sizes}
    for model, formula in MODELS:
        cells = []
        for rows, (table, frame) in sources.items():
            repeats = max(5, min(25, 2_000_000 // rows))
            own, found = best(repeats, ours, model, formula, table)
            peer, expected = best(repeats, theirs, model, formula, frame.copy)
            words = frame.astype(dict.fromkeys(LEVELS, "str"))  # as `read_csv` gives them
            usual, _ = best(max(2, repeats // 5), theirs, model, formula, words.copy)
            np.testing.assert_allclose(found, expected, atol=1e-8)
            cells.append(f"{own:.3g} ms, {usual / own:.0f}×, {peer / own:.1f}×")
        print(f"| {model} | `{formula}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1000, 10_000, 100_000, 1_000_000])
