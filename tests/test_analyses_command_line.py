"""Penalties, diagnostics, the bootstrap, cross-validation and paths, through `fitboard fit`."""

import json
import re
from importlib.metadata import version

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler

import engine
import main
from engine.statistics.folds import make_folds
from gui.board.formats.board_format import write_board
from gui.board.solution import split_sample
from tests.survey import MODELS, board_of, survey

PLAIN = "--formula", "mark ~ hours + pay + year"
X, Y = survey()[["hours", "pay", "year"]].to_numpy(), survey()["mark"].to_numpy()


@pytest.fixture
def fit(tmp_path, capsys):
    """Gives the exit code, the text and the JSON object."""

    def run(*options, table=None, path=None):
        if path is None:
            (path := tmp_path / "t.csv").write_bytes(
                (table or survey().to_csv(index=False)).encode()
            )
        code, text = main.main(["fit", str(path), *options]), "".join(capsys.readouterr())
        assert main.main(["fit", str(path), *options, "--json"]) == code
        assert not re.search(r"\b(nan|inf|None)\b", text)
        out = capsys.readouterr().out
        return code, text, json.loads(out, parse_constant=pytest.fail) if out else None

    return run


def words(options):
    names = {"references": "reference"}
    return [
        f"--{names.get(key, key)}={each}"
        for key, value in options.items()
        for each in (value if isinstance(value, tuple) else [value])
    ]


def table_under(heading, text):
    """The numbers of the printed table whose headings hold these words."""
    lines = next(part for part in text.split("\n\n") if heading in part.split("\n")[0]).splitlines()
    return np.array([re.split(r"\s{2,}", line)[1:] for line in lines[1:]], dtype=float)


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main.main(["--version"])
    assert capsys.readouterr().out == f"Fitboard {version('fitboard')}\n"


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize(
    ("penalty", "oracle"), [("lasso", Lasso(1.5, tol=1e-14)), ("ridge", Ridge(3.0 * len(Y)))]
)
def test_penalties_match_scikit_learn(fit, penalty, oracle, standardise):
    code, text, found = fit(*PLAIN, f"--{penalty}", "3", *["--standardise"] * standardise)
    scaler = StandardScaler(with_std=standardise).fit(X)
    expected = oracle.fit(scaler.transform(X), Y).coef_ / (scaler.scale_ if standardise else 1)
    assert found["coefficients"] == pytest.approx(expected, rel=1e-5, abs=0)
    assert (code, found["penalties"], found["standardise"]) == (0, {penalty: 3}, standardise)
    assert ("standardised" in text.splitlines()[0]) == standardise
    assert (found["solver"] == "coordinate") == (penalty == "lasso")


def test_a_lambda_means_the_same_on_a_board_that_standardises(fit, tmp_path):
    board = board_of(survey(), formula=PLAIN[1]).with_settings(standardise=True)
    write_board(path := tmp_path / "a.fitboard", board, None)
    for options in ("--ridge", "3"), ("--lasso", "3"):
        assert (
            fit(*options, path=path)[2]["coefficients"] == fit(*PLAIN, *options)[2]["coefficients"]
        )


def test_a_solver_that_cannot_take_the_lasso_says_why(fit):
    code, text, _ = fit(*PLAIN, "--lasso", "1", "--solver", "closed-form")
    assert code == 2 and "lasso" in text


def test_diagnostics_match_statsmodels_and_name_the_files_rows(fit):
    frame = survey(25)
    frame.loc[3, "hours"] = np.nan
    formula = "mark ~ hours * mode"
    code, text, found = fit("--formula", formula, "--diagnose", table=frame.to_csv(index=False))
    theirs, ours = smf.ols(formula, frame).fit().get_influence(), found["diagnostics"]
    expected = theirs.hat_matrix_diag, theirs.resid_studentized_internal, theirs.cooks_distance[0]
    assert (code, ours["rows"]) == (0, [row for row in range(2, 27) if row != 5])
    got = ours["leverage"], ours["studentised"], ours["cooks_distance"]
    np.testing.assert_allclose(got, expected, rtol=1e-9)
    np.testing.assert_allclose(table_under("Leverage", text).T, expected, rtol=1e-5)


def test_a_row_of_trials_has_one_leverage_and_the_text_lists_the_most_influential(fit):
    _, text, found = fit("--formula", "right ~ hours", "--trials", "tries", "--diagnose")
    model = smf.glm("right + I(tries - right) ~ hours", survey(), family=sm.families.Binomial())
    theirs = model.fit(tol=1e-14).get_influence()
    assert found["diagnostics"]["leverage"] == pytest.approx(theirs.hat_matrix_diag, rel=1e-6)
    printed = np.sort(table_under("Leverage", text)[:, 2])
    assert printed == pytest.approx(np.sort(theirs.cooks_distance[0])[-30:], rel=1e-5)


@pytest.mark.parametrize("options", MODELS, ids=str)
def test_the_bootstrap_and_the_folds_are_the_engines(fit, options):
    more = "--bootstrap", "40", "--cross-validate", "4", "--seed", "3"
    code, text, found = fit(*words(options), *more)
    board = board_of(survey(), **options)
    sample, settings = split_sample(board)[0], board.settings
    given = {"model": settings.model, "intercept": settings.intercept, "counts": sample.counts}
    drawn = engine.bootstrap(sample.X, sample.y, 40, 3, **given)
    np.testing.assert_allclose(np.array(found["bootstrap"]["parameters"], float), drawn.parameters)
    printed = table_under("97.5%", text)
    assert printed[:, 0] == pytest.approx(np.nanstd(drawn.parameters, axis=0, ddof=1), rel=1e-5)
    np.testing.assert_allclose(printed[:, 1:], found["bootstrap"]["intervals"], rtol=1e-5)
    losses = engine.cross_validate(sample.X, sample.y, 4, seed=3, **given).fold_losses
    assert found["cross_validation"]["fold_losses"] == pytest.approx(losses)
    sizes, printed = table_under("Points", text).T
    assert (code, sizes.sum()) == (0, found["points"])
    assert printed == pytest.approx(losses, rel=1e-5)


def test_a_classifiers_folds_are_also_judged_as_in_the_window(fit):
    passed = (np.median(Y) < Y).astype(int)
    table = survey().assign(passed=passed).to_csv(index=False)
    _, text, found = fit("--formula", "passed ~ pay", "--cross-validate", "5", table=table)
    folds, design, squared, wrong = make_folds(5, len(Y)), sm.add_constant(X[:, 1]), [], []
    for fold in range(5):
        train, test = folds.training(fold)[0], folds.held_out(fold)[0]
        chance = sm.Logit(passed[train], design[train]).fit(disp=0).predict(design[test])
        squared.append(np.mean((passed[test] - chance) ** 2))
        wrong.append(np.mean(passed[test] != (chance > 0.5)))
    others = found["cross_validation"]["other_errors"]
    assert others["squared error"] == pytest.approx(squared)
    assert others["share misclassified"] == pytest.approx(wrong)
    assert "its mean log loss" in text and f"By squared error: {np.mean(squared):.6g} " in text


def test_a_folds_loss_is_that_of_a_refit_without_it(fit):
    found, folds = fit(*PLAIN, "--cross-validate")[2]["cross_validation"], make_folds(10, len(Y))
    design, expected = sm.add_constant(X), []
    for fold in range(10):
        train, test = folds.training(fold)[0], folds.held_out(fold)[0]
        predicted = sm.OLS(Y[train], design[train]).fit().predict(design[test])
        expected.append(np.mean((Y[test] - predicted) ** 2))
    assert found["fold_losses"] == pytest.approx(expected)
    assert found["standard_error"] == pytest.approx(np.std(expected, ddof=1) / 10**0.5)


def test_the_lasso_path_matches_scikit_learn_and_names_its_best_strength(fit):
    strengths = [30.0, 3.0, 0.3]
    options = "--penalty-path", "--strengths", *map(str, strengths), "--cross-validate", "3"
    code, text, found = fit(*PLAIN, *options)
    path, folds = found["penalty_path"], make_folds(3, len(Y))
    splits = [(folds.training(fold)[0], folds.held_out(fold)[0]) for fold in range(3)]
    for at, strength in enumerate(strengths):
        model = Lasso(strength / 2, tol=1e-14).fit(X, Y)
        assert path["parameters"][at] == pytest.approx([*model.coef_, model.intercept_], rel=1e-6)
        scores = cross_val_score(model, X, Y, cv=splits, scoring="neg_mean_squared_error")
        assert path["fold_losses"][at] == pytest.approx(-scores)
    printed = np.column_stack([path["parameters"], path["mean_losses"], path["standard_errors"]])
    np.testing.assert_allclose(table_under("λ  ", text), printed, rtol=1e-5)
    assert code == 0 and f"least at λ = {strengths[np.argmin(path['mean_losses'])]:g}." in text


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize("options", MODELS[:4], ids=str)
def test_a_point_of_a_path_is_the_fit_at_that_strength(fit, options, penalty):
    path = fit(*words(options), "--standardise", "--penalty-path", penalty)[2]["penalty_path"]
    single = fit(*words(options), "--standardise", f"--{penalty}={path['strengths'][40]!r}")[2]
    expected = [*single["coefficients"], single["intercept"]]
    assert path["parameters"][40] == pytest.approx(expected, rel=1e-5)
    assert path["names"] == [*single["terms"], "intercept"]


SEPARABLE = "x,y\n1,0\n2,0\n3,0\n5,1\n6,1\n7,1\n"


@pytest.mark.parametrize(
    ("table", "options", "code", "sentence"),
    [
        ("x,y\n1,2\n1,3\n1,5\n4,4\n", ["--diagnose"], 0, "leverage 1"),
        ("x,y\n1,2\n2,4\n3,6\n", ["--diagnose"], 0, "passes through every point"),
        ("x,y\n1,2\n2,5\n3,6\n", ["--diagnose", "--ridge", "1"], 1, "no penalty"),
        ("x,y\n1,2\n2,5\n3,6\n", ["--cross-validate"], 1, "more folds (10) than points (3)"),
        ("x,y\n1,2\n2,5\n3,6\n", ["--bootstrap", "50"], 0, "no finite or unique fit"),
        ("x,y\n1,2\n2,5\n3,6\n", ["--bootstrap", "1"], 2, "from 2 up"),
        ("x,y\n1,2\n2,5\n3,6\n", ["--cross-validate", "2.5"], 2, "from 2 up"),
        ("x,y\n1,2\n2,5\n3,6\n", ["--strengths", "-1"], 1, "strength"),
        (SEPARABLE, ["--penalty-path", "--strengths", "1", "0"], 1, "Leave 0 out"),
        (SEPARABLE, ["--diagnose"], 1, "no finite fit to check"),
        (SEPARABLE, ["--bootstrap", "20"], 1, "two samples with a fit"),
        (SEPARABLE, ["--cross-validate", "3"], 1, "separates the classes"),
    ],
)
def test_degenerate_input_gets_a_sentence(fit, table, options, code, sentence):
    found = fit(*options, table=table)
    assert found[0] == code and sentence in found[1]
    assert code == 2 or sentence in json.dumps(found[2], ensure_ascii=False)
