"""What a solver must provide. `gradient_descent.py` is the short example."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import ClassVar, NamedTuple

from engine.models.model import MODELS, Loss
from engine.models.penalties import PENALTIES
from engine.registry import Registry
from engine.settings import Option, Settings
from engine.solvers import rates
from engine.solvers.options import OBJECTIVE
from engine.solvers.setup import FitSetup
from engine.solvers.steps import LineSearch
from engine.solvers.stopping import StoppingRule
from engine.solvers.working import Line, Working
from engine.types import Floats


class Objection(NamedTuple):
    """Why a solver does not apply."""

    what: str
    why: str
    remedy: str


class Script(NamedTuple):
    """A solver's part of the exported script, which must leave its answer in `theta`.

    It can use X, y, n, theta, STEPS, loss(theta), gradient(theta, X, y) and hessian(theta).
    The last two leave out the lasso.
    """

    constants: Mapping[str, float]
    source: str


class Solver(ABC):
    key: ClassVar[str]
    title: ClassVar[str]
    phrase: ClassVar[str]  # its name inside a sentence
    hint: ClassVar[str]
    options: ClassVar[tuple[Option, ...]] = ()
    # An exact solver ends on the optimum to within rounding, and takes the same steps in any
    # coordinates. So it is given those in which rounding does least harm.
    is_exact: ClassVar[bool] = False
    uses_hessian: ClassVar[bool] = False  # if so, the landscape draws its quadratic
    handles_corners: ClassVar[bool] = False  # whether it can minimise with the lasso
    # A direct solver has no start and no steps. It names the parts of its working instead.
    parts: ClassVar[tuple[str, ...]] = ()
    solution_part: ClassVar[int] = 0  # the part at which the fit appears
    rate: float | None = None
    handed_over: int | None = None  # the step from which the active-set method finished the run

    def __init__(self, setup: FitSetup) -> None:
        self.setup, self.settings = setup, setup.settings
        self.objective = setup.conditioned if self.is_exact else setup.objective
        self.line_searches: dict[int, LineSearch] = {}  # by the step that each sets out from

    @abstractmethod
    def steps(self, theta: Floats) -> Iterator[Floats | tuple[Floats, ...]]:
        """Yield θ after each step, and after it any vectors that `working` will show."""

    def stopping_rule(self) -> StoppingRule:
        return StoppingRule(self.setup)

    @abstractmethod
    def working(self, work: Working) -> Iterable[Line]:
        """The arithmetic of the step, or the part, at `work.index`."""

    def script(self) -> Script | None:
        return None

    @classmethod
    def objection(cls, settings: Settings) -> Objection | None:
        for each in PENALTIES.values():
            if each.corner and settings.value(each.strength) and not cls.handles_corners:
                return Objection(
                    f"The {each.key} has no gradient at 0.",
                    f"The {each.key} has a corner where a weight is 0, and {cls.phrase} needs a "
                    "gradient there.",
                    "Use coordinate descent.",
                )
        return None

    @classmethod
    def rate_limit(cls, setup: FitSetup) -> float | None:
        """The learning rate from which descent on this problem is unstable."""
        return rates.rate_limit(setup)


SOLVERS: Registry[Solver] = Registry("solver")


def default_solver(settings: Settings) -> type[Solver]:
    """The first exact solver that applies to this model and its penalties, or else any other."""
    exact = (each for each in SOLVERS.values() if each.is_exact)
    return next(each for each in chain(exact, SOLVERS.values()) if not each.objection(settings))


def loss_of(settings: Settings) -> type[Loss]:
    """The loss that these settings minimise."""
    losses = MODELS[settings.model].losses
    chosen = settings.objective if OBJECTIVE in SOLVERS[settings.solver].options else None
    return next((loss for loss in losses if loss.key == chosen), losses[0])
