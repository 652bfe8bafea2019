"""For each stage of the built-in lessons: a student's likely wrong moves, then the right one.

A move is a function of the `User`. Between two moves the stage is reset.
"""

from PySide6.QtWidgets import QLineEdit

from gui.lessons.playing import REST_MS
from gui.views.surface_controls import is_edge_on
from tests.gui.lessons.student import wait


def do(*moves):
    def move(user):
        for each in moves:
            each(user)

    return move


def calling(method):
    return lambda *args, **named: lambda user: getattr(user, method)(*args, **named)


click, drag, keys, pick, press, typed = map(
    calling, ("click", "drag", "keys", "pick", "press", "type")
)
END, RATE = keys("End"), "Learning rate η"


def point_at(x, y):
    return do(calling("hover")(x, y), lambda user: wait(user, 1.3 * REST_MS / 1000))


def by_hand(*values):
    """Types into the fields of the fit by hand, from the top. None leaves one as it is."""

    def move(user):
        for at, value in enumerate(values):
            fields = user.window.workspace.side.findChildren(QLineEdit)
            shown = [f for f in fields if f.isVisible() and f.accessibleName().endswith(", typed")]
            shown.sort(key=lambda field: field.mapTo(user.window, field.rect().center()).y())
            if value is not None:
                user.type(shown[at].accessibleName().removesuffix(", typed"), str(value))

    return move


def steepness(value):
    return typed("Steepness ‖w‖", str(value))


def move_point(number, x, y):
    def move(user):
        marks = user.frame.points.drawn
        user.drag((marks.x[number - 1], marks.y[number - 1]), (x, y))

    return move


def in_landscape(x, y):
    return click(x, y, view="landscape")


def near_corner(across, up):
    """A click at these shares of the landscape's width and height."""

    def move(user):
        (left, right), (bottom, top) = user.view("landscape").ranges
        in_landscape(left + across * (right - left), bottom + up * (top - bottom))(user)

    return move


def erase(x, y):
    return do(keys("E"), click(x, y), keys("P"))


def look_along(user):
    user.press("Look along the boundary")
    user.wait_until(lambda: is_edge_on(user.frame))
    wait(user, 0.3)


def degree(value):
    return typed("Degree", str(value))


def size(value):
    return typed("Points", str(value))


def run_with(title, value):
    return do(typed(title, str(value)), END)


CLEAR = calling("choose")("clear")
SCALE, NEW_SAMPLE = press("Scale features"), press("New sample")
GROUP_LINES, GROUP_SLOPES = press("A line for each group"), press("A slope for each group")
LOG_X, LOG_Y = pick("Use of Body (kg)", "Natural log"), pick("Target", "Natural log")

MOVES = {
    "01-fit-a-line": [
        [END, by_hand(-0.5), by_hand(1), by_hand(0.4), by_hand(0.4, 1)],
        [END, by_hand(-0.3), by_hand(0.4, 1)],
        [END, in_landscape(-0.25, -0.55), in_landscape(0.4, 1.04)],
        [CLEAR, click(9, -5), erase(2, 2.6), move_point(8, 3.5, 0), move_point(8, 9, -5)],
        [point_at(66, 70), point_at(75, 70), point_at(72.75, 66)],
        [END, by_hand(None, 0.5), by_hand(0), by_hand(None, -0.55)],
    ],
    "02-normal-equations": [
        [END, in_landscape(0.2, 0), in_landscape(0.7, 0.8)],
        [END, by_hand(1.5), by_hand(None, -1), by_hand(None, 2), by_hand(None, 1)],
        [END, by_hand(0.3), by_hand(1), by_hand(0.7), by_hand(0.7, 0.8)],
        [move_point(1, -5, 3), click(5, 4)],
        [CLEAR, do(*(click(x, -4) for x in (-8, -6, 6, 8)))],
        [keys("Right")],
        [END, by_hand(0), by_hand(0.7, 0.8)],
        [erase(2, 3), move_point(4, 2, -4), erase(-5, -1)],
    ],
    "03-line-or-neighbours": [
        [typed("Neighbours k", "20"), typed("Neighbours k", "1")],
        [typed("Neighbours k", "30"), typed("Neighbours k", "3")],
        [typed("Neighbours k", k) for k in ("20", "1", "4")],
        [degree(2), degree(10), degree(3)],
        [degree(1), degree(10)],
        [size(20), size(300)],
    ],
    "04-gradient-descent": [
        [END],
        [typed(RATE, "0.2"), *(run_with(RATE, rate) for rate in (0.5, 0.35, 0.04, 0.2))],
        [run_with(RATE, 0.35), typed(RATE, "0.4"), run_with(RATE, 0.4)],
        [END],
        [run_with(RATE, 0.037), *(do(SCALE, run_with(RATE, rate)) for rate in (2, 0.1, 0.4))],
        [run_with("Momentum", 0.3), run_with("Momentum", 0.98), run_with("Momentum", 0.8)],
    ],
    "05-line-to-probability": [
        [point_at(-9.5, 0.5), point_at(9.5, 0.5)],
        [point_at(0, 0.3), point_at(5, 0.3), point_at(1.7, 0.3)],
        [END, by_hand(None, 3), by_hand(-1, 3), by_hand(None, -5), by_hand(None, -3)],
        [point_at(0.8, 0.6), point_at(8, 0.6), point_at(3.84, 0.6)],
        [point_at(27, 0.6), point_at(31, 0.6)],
        [typed("Threshold", value) for value in ("0.01", "0.8", "0.3", "0.08")],
    ],
    "06-boundaries-and-margins": [
        [END, by_hand(-0.7, -0.7), by_hand(None, 0), by_hand(0.7, 0.7, -0.2)],
        [look_along],
        [click(9, 5), move_point(1, 2, 1), move_point(1, 8, 4)],
        [END, by_hand(2), steepness(0.2), steepness(1)],
        [degree(10), degree(2)],
        [point_at(44, 195), point_at(52, 205), point_at(46.1, 195)],
    ],
    "07-why-not-squared-error": [
        [press("Least-squares classifier")],
        [click(8, 5), move_point(10, 8, 5), move_point(20, 1, -1), move_point(20, 8, 5)],
        [move_point(8, 9, 0), move_point(1, 9, 0), move_point(8, -3, 1), move_point(8, 9, 1)],
        [END, by_hand(3), by_hand(-3)],
        [END],
        [pick("Loss", "Log loss"), do(pick("Loss", "Log loss"), END)],
    ],
    "08-likelihood": [
        [END, by_hand(0.4), by_hand(None, 0.4), by_hand(None, 3), by_hand(None, 1)],
        [END, by_hand(-0.3), by_hand(0.39, -1), by_hand(0.39, 1.39)],
        [END, steepness(4), steepness(0.1), steepness(0.55)],
        [size(10), size(1000)],
        [press("Discriminant (LDA)")],
        [typed("Stretch", "0.5"), typed("Stretch", "3")],
    ],
    "09-newton": [
        [END, near_corner(0.9, 0.9), do(near_corner(0.9, 0.9), END)],
        [END],
        [END],
        [SCALE, do(SCALE, END)],
        [END, near_corner(0.95, 0.7), do(near_corner(0.95, 0.7), END)],
        [press("Backtracking"), do(press("Backtracking"), END)],
    ],
    "10-no-answer": [
        [erase(-6, 0), move_point(11, 6, 0), erase(3.7, 0)],
        [END, by_hand(-1), steepness(0.2), steepness(5)],
        [click(8, 1), do(click(8, 1), click(-4, 1)), click(-2.5, 1)],
        [typed("Ridge λ", value) for value in ("0.0001", "100", "0.01")],
        [do(in_landscape(0.6, 0.3), END), near_corner(0.5, 0.05), do(near_corner(0.5, 0.05), END)],
        [typed("Ridge λ", value) for value in ("0.01", "500", "0.5")],
    ],
    "11-groups-and-transforms": [
        [point_at(0, 5500), point_at(2, 3000)],
        [GROUP_LINES],
        [point_at(40, 20), point_at(50, 13.5)],
        [GROUP_LINES, GROUP_SLOPES],
        [LOG_X, LOG_Y, do(LOG_X, LOG_Y)],
        [press("Original axes")],
    ],
    "12-checking-a-fit": [
        [typed("From mean to fit", "0.5"), typed("From mean to fit", "1")],
        [typed("Noise", "0.1"), typed("Noise", "0.9")],
        [degree(10), degree(2)],
        [size(10), size(300)],
        [click(-8, 5), move_point(1, -4, 0), move_point(1, -4, 5)],
        [click(-9, 5), move_point(10, 9, 4.5), move_point(10, -8, 3)],
        [degree(5), degree(2)],
    ],
    "13-another-sample": [
        [NEW_SAMPLE, do(*[NEW_SAMPLE] * 3)],
        [END],
        [size(10), do(keys("Home"), size(80)), size(80)],
        [END],
        [END],
        [END],
    ],
    "14-choosing-a-model": [
        [degree(2), degree(10), degree(3)],
        [degree(1), degree(8)],
        [degree(3), END, do(END, degree(3))],
        [degree(1), degree(5), degree(3)],
        [typed("Lasso λ", value) for value in ("0.01", "100", "1")],
        [typed("Lasso λ", value) for value in ("1", "100", "10")],
        [keys("Home", "Right"), press("Standardise for λ")],
    ],
}
