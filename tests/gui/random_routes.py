"""The ways to features that chance alone would seldom find, and a count of what is reached."""

from gui.views.topics import TOPICS, is_current
from gui.widgets.popover import open_popover

# A step is a command's key, or an action of the random user's and its arguments.
ROUTES = {
    "frozen fit": ["data-curve", "freeze", "snap", ("click",), "tab-predict", "notation-beta0"],
    "page rows": [
        *("data-line", "tab-working"),
        *(("press_named", "Row by row"), ("pick_named", "Loss as", 2)),
    ],
    "page steps": [
        *("data-blobs", "topic-solve", "tab-working"),
        ("press_named", "Steps so far"),
    ],
    "left out": ["data-outlier", "topic-check", "select-next", "leave-out", "tab-summary"],
    "topic sample": ["data-sigmoid", "topic-sample"],
    "topic choose": ["data-curve", "topic-choose"],
    "penalty lasso": ["data-collinear", ("use_the_lasso",), "show-paths", "show-landscape"],
    "pen stroke": ["data-line", "present", "all-controls", "hide-fit", "pen", ("click",)],
    "terms": [("type_a_formula",), ("open_a_survey", 1), ("pick_a_topic",), "tab-predict"],
    "results file": [("open_a_lesson",), ("answer",), ("hand_in",)],
    "lesson answer": [("open_homework",), ("answer",)],
    "practice": ["practice", ("answer",), *[("practise",)] * 8],
    "editor": ["data-line", "new-lesson", ("write",)],
    "lesson saved": [("open_homework",), "edit-lesson", ("save",)],
    "editor recording": [("open_homework", 3), "edit-lesson", ("record_show_me",), ("click",)],
    "presenting": ["lesson-lecture-a", "present", *["page-down"] * 8],
    "notation beta": ["notation-beta", "topic-check", "tab-summary", ("open_awkward_data",)],
    "lesson copied": [("open_a_lesson",), "edit-lesson"],
}


def reached(window):
    """The names of the features that are in use at this moment."""
    session, workspace, appearance = window.session, window.workspace, window.appearance
    board, playing, editor = session.board, window.lessons.playing, window.authoring.editor
    practising = window.practice.practising
    yield from (f"topic {topic.key}" for topic in TOPICS if is_current(board, topic))
    yield from (f"view {view.key}" for view in workspace.view_grid.visible())
    yield from (f"overlay {overlay.key}" for overlay in workspace.view_grid.views["data"].active)
    yield f"tab {board.display.tab}"
    yield f"notation {board.display.notation}"
    yield f"loss {board.settings.loss_scale}"
    yield f"solver {board.settings.solver}"
    in_use = {
        f"page {board.display.working_page}": board.display.tab == "working",
        f"practice {practising and practising.attempt.problem.key}": practising,
        f"editor page {editor and editor.panel.page_name}": editor,
        "popover": open_popover(window),
        "tabs of views": any(tab.isVisible() for tab in workspace.view_grid.tabs.buttons.values()),
        "frozen fit": board.ghosts,
        "left out": board.left_out,
        "penalty lasso": board.settings.lasso,
        "terms": not board.is_plain,
        "presenting": appearance.presenting,
        "pen stroke": appearance.pen.strokes,
        "all controls": appearance.all_controls.is_open,
        "hidden fit": session.playback.fit_hidden,
        "lesson": playing,
        "lesson answer": playing and playing.attempt.response,
        "lesson number": playing and playing.attempt.stage.number_question,
        "lesson personal": playing and playing.lesson.personal,
        "lesson recap": playing and playing.in_recap,
        "lesson preview": playing and window.lessons.is_preview,
        "lesson copied": editor and editor.editing.draft.title.endswith("(copy)"),
        "lesson saved": editor and editor.file.origin and not editor.file.is_modified,
        "practice": practising,
        "practice working": practising and practising.attempt.is_over,
        "editor": editor,
        "editor recording": editor and editor.link.recording,
        "results file": window.results.marking,
    }
    yield from (name for name, is_in_use in in_use.items() if is_in_use)
