"""How a board's points, or its generator, judge a candidate model."""

from engine.comparisons.estimates import Estimate, bias_variance, fold_errors, split_errors
from engine.comparisons.measures import MEASURES, MISCLASSIFIED, SQUARED_ERROR, Measure
from engine.data.formula import Coding, coding_of
from engine.data.table import Sample, Table
from engine.errors import InputError
from engine.statistics.folds import Folds, make_folds
from gui.board.board import Board
from gui.board.hyperparameters import Candidate
from gui.board.solution import Solution
from gui.board.sweep import Judge
from gui.board.truth import population_of, terms_of


def points_judged(solution: Solution) -> object:
    """Equal for two solutions on the same points, whatever their terms and settings."""
    board, roles = solution.board, solution.board.roles
    columns = roles.features, roles.response, roles.counts, roles.trials, roles.where
    return (
        board.table,
        columns,
        tuple(map(roles.scale_of, roles.features)),
        board.left_out,
        board.split,
    )


def measure_of(board: Board) -> Measure:
    """How the folds are judged."""
    return MEASURES[board.display.choose.error] if board.classifies else SQUARED_ERROR


def split_measure(board: Board) -> Measure:
    return MISCLASSIFIED if board.classifies else SQUARED_ERROR


def folds_of(board: Board, solution: Solution) -> Folds:
    """Of the fitted points, so without any that a split keeps back. Raises InputError."""
    sample, options = solution.sample, board.display.choose
    return make_folds(options.folds, len(sample.y), sample.counts, options.seed)


def fold_judge(board: Board, solution: Solution) -> Judge:
    folds = folds_of(board, solution)

    def judge(candidate: Candidate) -> Estimate:
        sample = _recoded(solution.board, candidate, solution.sample)
        names = _coding(solution.board.table, candidate).names
        return fold_errors(
            candidate.learner, sample, folds, measure_of(board), board.threshold, names
        )

    return judge


def split_judge(board: Board, solution: Solution) -> Judge:
    def judge(candidate: Candidate) -> Estimate:
        assert solution.test is not None
        parts = solution.sample, solution.test
        train, test = (_recoded(solution.board, candidate, part) for part in parts)
        return split_errors(candidate.learner, train, test, split_measure(board), board.threshold)

    return judge


def truth_judge(board: Board) -> Judge:
    population = population_of(board)
    return lambda candidate: bias_variance(
        candidate.learner, population, terms_of(population, _coding(board.table, candidate))
    )


def _coding(table: Table, candidate: Candidate) -> Coding:
    coding = coding_of(table, candidate.specification, candidate.intercept)
    if coding.problem:
        raise InputError(coding.problem.what, coding.problem.remedy)
    return coding


def _recoded(board: Board, candidate: Candidate, sample: Sample) -> Sample:
    """Some points of a solved board, with the candidate's terms."""
    table, own = board.table, (board.roles.specification, board.settings.intercept)
    if (candidate.specification, candidate.intercept) == own:
        return sample
    cells = {name: table[name].values[sample.rows] for name in candidate.specification.features}
    return Sample(_coding(table, candidate).encode(cells), sample.y, sample.rows, sample.counts)
