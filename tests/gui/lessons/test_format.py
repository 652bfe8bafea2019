import subprocess
import sys
from pathlib import Path

import pytest

from engine import InputError
from gui.board.lessons.format import MAX_BYTES, read_lesson
from gui.board.lessons.prose import Piece, Style, plain
from gui.board.notation import Notation

TASK = 'data = "line"\ntask = "Go."\nanswer.step = 0\n'
GUESS = 'question = "?"\nchoices = ["Yes", "No"]\ncorrect = "No"\n'
NUMBER = 'question = "?"\ncorrect = 0\n'


@pytest.fixture
def stages(write):
    return lambda *texts: read_lesson(write("".join(f"[[stage]]\n{t}\n" for t in texts))).stages


def test_a_stage_goes_on_from_the_one_before_until_it_names_new_data(stages):
    first, second, third = stages(
        'data = "line"\nsettings = { solver = "gd", rate = 0.01 }\ncontrols = ["rate"]\nstep = 0',
        'settings.rate = "default"\nshow = ["loss"]',
        'data = "challenger"',
    )
    assert (first.board.settings.rate, first.step) == (0.01, 0)
    assert not first.board.offers("points") and second.board.offers("points")
    assert second.board.table is first.board.table
    assert (second.board.settings.solver, second.board.settings.rate) == ("gd", None)
    assert (second.step, second.board.display.shown) == (None, {"loss"})
    assert (len(third.board.table), third.board.settings.solver) == (23, "newton")


@pytest.mark.parametrize(
    ("text", "model", "features", "targets"),
    [
        ("points = [[1, 2], [3, 4.5]]", "linear", 1, [2, 4.5]),
        ('points = [[1, -1], [3, 1]]\nsettings.model = "logistic"', "logistic", 1, [0, 1]),
        ("points = [[1, 2, 1], [3, 4, 0]]", "logistic", 2, [1, 0]),
        ('points = [[1, 2, 7], [3, 4, 8]]\nsettings.model = "linear"', "linear", 2, [7, 8]),
    ],
)
def test_points_make_each_kind_of_plot(stages, text, model, features, targets):
    board = stages(text)[0].board
    assert (board.settings.model, len(board.roles.features)) == (model, features)
    assert board.table[board.roles.target].values.tolist() == targets


def test_points_are_moved_then_removed_then_added(stages):
    text = "points = [[1, 1], [2, 2], [3, 3]]\nadd = [[9, 9]]\nremove = [1]\nmove = [[2, 5, -5]]"
    assert stages(text)[0].board.table["y"].values.tolist() == [-5, 3, 9]


def test_a_stored_table_is_one_table_in_every_stage(write):
    text = """
    tables.t.columns = [{ name = "a", values = [1, 2] }, { name = "b", values = [5, 7] }]
    [[stage]]
    data = "t"
    [[stage]]
    board = { fitboard = 2, table = "t", roles = { features = ["b"], across = "b", target = "a" } }
    """
    first, second = (stage.board for stage in read_lesson(write(text)).stages)
    assert first.table is second.table and (first.roles.target, second.roles.target) == ("b", "a")


def test_a_rival_is_the_stage_with_some_settings_changed(stages):
    racing, alone = stages('data = "sigmoid"\nrace.solver = "gd"', 'race = "none"')
    assert (racing.board.pinned.model, racing.board.pinned.solver) == ("logistic", "gd")
    assert alone.board.pinned is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('titel = "x"', ["`titel`", "Did you mean title?"]),
        ("text = 3", ["`text`", "in quotes"]),
        ('text = "{slop}"', ["`text`", "Did you mean slope?"]),
        ('formula = "\\frac{1}{2}"', ["`formula`", "single quotes"]),
        ('text.theta = "only one"', ["`text`", "beta"]),
        ('data = "lien"', ["`data`", "Did you mean line?"]),
        ('data = { shape = "line", size = 1 }', ["`data`", "size"]),
        ('data = "line"\npoints = []', ["`data` and `points`"]),
        ("points = [[1, 2], [1, 2, 1]]", ["`points`", "two numbers"]),
        ("points = [[1, nan]]", ["`points`"]),
        ("points = [[1, 2, 5]]", ["`points`", "class"]),
        ("settings.rat = 1", ["`settings`", "Did you mean rate?"]),
        ("settings.rate = -1", ["`settings`", "rate"]),
        ("settings.start = [1]", ["settings.start", "2 in all"]),
        ("recipe.size = 10", ["`recipe`", "not generated"]),
        ("step = -1", ["`step`"]),
        ('task = "Go."', ["`check` is missing"]),
        (TASK + 'check = "slope is big"', ["`check`", "slope < 0"]),
        (TASK + 'check = "slope.size = 1"', ["`check`", "not a check"]),
        (TASK + 'check = "status = divergd"', ["`check`", "Did you mean diverged?"]),
        (TASK + 'check = "status < diverged"', ["`check`", "= or !="]),
        (TASK + 'check = "slope < 0"\nanswer.move = [[99, 0, 0]]', ["`answer`, `move`", "99"]),
        ('question = "?"\nchoices = ["a", "b"]\ncorrect = "c"', ["`correct`"]),
        ('after = "Well done."', ["`after`"]),
        (GUESS + 'why.Noo = "x"', ["`why`", "Did you mean No?"]),
        (GUESS + "tolerance = 1", ["`tolerance`", "typed number"]),
        (NUMBER + 'tolerance = "a bit"', ["`tolerance`", "2%"]),
        (NUMBER + "slips = [{ value = 1 }]", ["`slips`", "`why` is missing"]),
        ('question = "?"\ncorrect = "slop"', ["`correct`", "Did you mean slope?"]),
        ('data = "line"\ntext = "{coefficient[xx]}"', ["`text`", "Did you mean x?"]),
        ('text = "{coeficient[x]}"', ["`text`", "Did you mean coefficient?"]),
        (TASK + 'check = "p_value < 1"', ["`check`", "p_value[x]"]),
        (TASK + 'check = "step = 1"\nallow = ["degre"]', ["`allow`", "Did you mean degree?"]),
        (TASK + 'check = "step = 1"\nwrong = [{ say = "No." }]', ["`wrong`", "`when`"]),
        ('data = "line"\njitter = 1', ["`jitter`", "personal = true"]),
        ('board.table = "marks"', ["`board`", "no table called"]),
        ('id = "Stage 1"', ["`id`"]),
    ],
)
def test_a_mistake_names_its_stage_and_key(stages, text, words):
    with pytest.raises(InputError) as caught:
        stages("", text)
    assert caught.value.what.startswith("mine.toml, stage 2")
    for word in words:
        assert word in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "[[stage]]"),
        ("[stage]\ntitle = 'x'", "[[stage]]"),
        ("[[stage]]\ntitle = “curly”", "line 2"),
        ('[[stage]]\ntext = "$\\sigma$"', "single quotes"),
        ("[[stage]]\n" * 101, "100 stages"),
        ("#" * (MAX_BYTES + 1), "2 MiB"),
        (
            "".join(f"[[stage]]\ndata = {{shape='line', size={10**6 - n}}}\n" for n in range(50)),
            "stage 4",
        ),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused(write, text, words):
    with pytest.raises(InputError) as caught:
        read_lesson(write(text))
    assert words in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_as_any_editor_saves_it(write, encoding):
    path = write('title = "Régression à 20 °C"\r\n[[stage]]\r\n', encoding=encoding)
    assert read_lesson(path).title == "Régression à 20 °C"


@pytest.mark.parametrize(
    "text",
    [
        "from $5 to $10",
        "US$ 5 or 6$",
        "<b>x</b> &amp;",
        "y in {0, 1}",
        "{a.b} {0}",
        "x**2 + y**2",
    ],
)
def test_text_stays_text(stages, text):
    assert stages(f"text = '{text}'")[0].text.versions[Notation.THETA] == (Piece(text),)


def test_an_index_in_braces_stays_text(stages):
    assert plain(stages("text = 'a {x[i]}'")[0].text.versions[Notation.THETA]) == "a {x[i]}"


@pytest.mark.parametrize(
    ("text", "paragraphs"), [("f is\n0. So", 1), ("Do\n1. this\n2. that", 3), ("Do:\n1. this", 2)]
)
def test_a_number_starts_a_paragraph_only_in_a_list(stages, text, paragraphs):
    pieces = stages(f'text = """{text}"""')[0].text.versions[Notation.THETA]
    assert len(plain(pieces).splitlines()) == paragraphs


def test_markup_is_read_in_both_notations(stages):
    (stage,) = stages(r"text = '**Now {slope}** is $\param_1$, not {{slope}} or \$'")
    assert stage.text.versions[Notation.BETA] == (
        Piece("Now ", bold=True),
        Piece("slope", Style.PLACEHOLDER, bold=True),
        Piece(" is "),
        Piece(r"\beta _1", Style.MATHS),
        *map(Piece, (", not ", "{slope}", " or ", "$")),
    )


def test_the_reader_loads_no_widgets():
    code = "import sys, gui.board.lessons.format; sys.exit('PySide6.QtWidgets' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3])
    assert run.returncode == 0


def test_a_point_cannot_be_moved_to_a_level_that_does_not_exist(stages):
    first = 'data = "penguin-bills"\nroles = { features = ["Species"], across = "Species" }'
    assert stages(first, "move = [[1, 2, 15]]")[1].board.table["Species"].values[0] == 2
    with pytest.raises(InputError, match="no level 3"):
        stages(first, "move = [[1, 3, 15]]")
