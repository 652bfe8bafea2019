"""The names of the months, in full or cut short."""

from collections import defaultdict

from engine.data.reading.words import key

_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)


def _numbers() -> dict[str, int]:
    meanings = defaultdict(set, mrz={3}, mrt={3})
    for names in _NAMES:
        for number, name in enumerate(names.split(), 1):
            for length in (3, 4, 5, None):
                meanings[name[:length]].add(number)
    return {name: numbers.pop() for name, numbers in meanings.items() if len(numbers) == 1}


_NUMBERS = _numbers()


def month_number(text: str) -> int | None:
    """From 1 for January, or None if the text names no month."""
    return _NUMBERS.get(key(text).removesuffix("."))
