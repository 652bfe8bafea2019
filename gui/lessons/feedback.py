"""What the card and the recap say about a student's answers and moves."""

from engine.numerals import number
from gui.board.lessons.expressions import evaluate
from gui.board.lessons.lesson import Guess, NumberQuestion, Stage
from gui.board.lessons.moment import Moment
from gui.board.lessons.prose import Piece, plain
from gui.board.lessons.record import Response, StageRecord
from gui.lessons.attempt import Attempt
from gui.text.lesson_text import NO_VALUE, filled

BREAK = Piece("\n")


def lead(words: str) -> Piece:
    return Piece(words, bold=True)


def on_answer(attempt: Attempt, moment: Moment, stand_in: str = "") -> list[Piece]:
    """The mark for the question. `moment` gives the numbers in an explanation."""
    question, response = attempt.stage.question, attempt.response
    if isinstance(question, Guess):
        return _on_choice(question, response, moment, stand_in)
    if question is None:
        return []
    pieces = _on_number(question, response, moment) if response else []
    if attempt.is_told and not (response and response.is_right):
        pieces += [BREAK] * bool(pieces) + [lead(f"The answer is {_right(question, moment)}. ")]
    return pieces


def on_outcome(attempt: Attempt, moment: Moment, stand_in: str) -> list[Piece]:
    """The mark as the card's last face has it. That face sets the card's height from the start."""
    stage, response = attempt.stage, attempt.response
    if (guess := stage.guess) and response and not attempt.is_marked:
        # The longest of all the marks, or the card's height would show whether the guess is right.
        responses = (Response(text, at == guess.correct) for at, text in enumerate(guess.choices))
        marks = (_on_choice(guess, each, moment, stand_in) for each in responses)
        return max(marks, key=lambda mark: len(plain(tuple(mark))))
    if stage.number_question and stage.task and response and response.is_right:
        return []  # beside the task's own numbers, it would seem to be about them
    mark = on_answer(attempt, moment, stand_in)
    if stage.question and not stage.task:
        return [*filled(stage.question.question, moment, stand_in), BREAK, *mark]
    return mark


def _on_choice(guess: Guess, response: Response | None, m: Moment, stand_in: str) -> list[Piece]:
    answer = f"The answer is {_quoted(guess.choices[guess.correct])}."
    if response is None:
        return [lead(answer), BREAK]
    why = filled(guess.why[response.text], m, stand_in) if response.text in guess.why else ()
    if response.is_right:
        return [lead("✓ You guessed right. "), *why, *[BREAK] * bool(why)]
    return [lead(f"✗ You chose {_quoted(response.text)}. "), *why, BREAK, lead(answer), BREAK]


def _on_number(question: NumberQuestion, response: Response, start: Moment) -> list[Piece]:
    if response.is_right:
        return [lead(f"✓ {response.text} is right. ")]
    slip = next((each for each in question.slips if str(each.value) == response.slip), None)
    return [lead(f"✗ {response.text} is not right. "), *(filled(slip.why, start) if slip else ())]


def _right(question: NumberQuestion, start: Moment) -> str:
    """With enough digits to be marked right."""
    value = evaluate(question.correct, start)
    if value is None:
        return NO_VALUE
    for digits in range(4, 16):
        if question.tolerance.accepts(float(f"{value:.{digits}g}"), value):
            return f"{value + 0.0:.{max(digits, len(f'{abs(value):.0f}'))}g}".replace("-", "−")
    return number(value)


def your_guess(response: Response) -> list[Piece]:
    return [Piece(f"Your guess: {_quoted(response.text)}.")]


def on_move(attempt: Attempt, moment: Moment) -> list[Piece]:
    said = attempt.objection
    if said is None:
        return []
    return [lead("Not yet. "), *([Piece(said)] if isinstance(said, str) else filled(said, moment))]


def why_look_again(stage: Stage, record: StageRecord) -> str:
    """Empty if the stage went well at the first attempt. It never gives an answer away."""
    reasons = []
    first = next(iter(record.responses), None)
    is_marked = record.passed or record.shown or not (stage.guess and stage.task)
    if stage.question and first and not first.is_right and is_marked:
        text = _quoted(first.text) if stage.guess else first.text
        reasons.append(f"Your first answer, {text}, was wrong.")
    if record.shown or record.reveals:
        reasons.append("You used Show me.")
    if stage.task and not (record.passed or record.shown):
        reasons.append("The task is not done.")
    elif stage.question and not (first or record.reveals or record.is_old):
        reasons.append("The question is not answered.")
    return " ".join(reasons)


def _quoted(choice: str) -> str:
    return f"“{choice.rstrip('.')}”"
