"""Damaged copies of the fixtures either open or are refused with an InputError."""

import io
import random
import re
import zipfile
from pathlib import Path

import pytest

from engine.data.reading import choose, read_file
from engine.errors import InputError

TABLES = Path(__file__).parents[3] / "fixtures" / "tables"
ORDINARY = TABLES.parents[1] / "ordinary"
FILES = [
    *sorted(TABLES.iterdir()),
    *sorted(ORDINARY.glob("revision.*")),
    ORDINARY / "durations.csv",
]
ROUNDS = 60
PIECES = [
    *(bytes([byte]) for byte in b'\0\r\n\t ,;."-#(e9\xff\x81'),
    *(b"\n\n", b"Total", b"NA", b"1e999", b"1,234", b"03/04/05", b"sep=", b"0000-00-00"),
    *(text.encode() for text in "€²−٣\u2028"),
]
NUMBERS = [b"0", b"-1", b"70000", b"99999999", b"4294967295", b"1e308", b"9" * 30]


def mutate_bytes(data, dice):
    for _ in range(dice.choice([1, 1, 2, 5, 20])):
        start = dice.randrange(len(data) + 1)
        end = start + dice.choice([0, 1, 1, 4, 40])
        piece = dice.choice([dice.choice(PIECES), dice.randbytes(end - start), data[start:end] * 3])
        data = data[:start] + piece + data[end:]
    return data[: dice.randrange(len(data))] if dice.random() < 0.1 else data


def overwrite_bytes(data, dice):
    data = bytearray(data)
    for _ in range(dice.choice([1, 2, 8])):
        data[dice.randrange(len(data))] = dice.choice([0, 127, 255, dice.randrange(256)])
    return bytes(data)


def mutate_numbers(data, dice):
    return re.sub(rb"\d+", lambda n: dice.choice(NUMBERS) if dice.random() < 0.02 else n[0], data)


def mutate_archive(data, dice):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if dice.random() < 0.3:
                part = dice.choice([mutate_bytes, mutate_numbers, mutate_numbers])(part, dice)
            new.writestr(name, part)
    return packed.getvalue()


def mutated(data, dice):
    ways = [mutate_bytes, overwrite_bytes]
    return dice.choice(ways + [mutate_archive] * 4 * data.startswith(b"PK"))(data, dice)


@pytest.mark.parametrize("fixture", FILES, ids=lambda path: path.name)
def test_damage_is_survived(tmp_path, fixture):
    path = tmp_path / fixture.name
    opened = 0
    for seed in range(ROUNDS):
        path.write_bytes(mutated(fixture.read_bytes(), random.Random(seed)))
        try:
            sheet = read_file(path)
            table = choose(sheet).dataset.table
        except InputError:
            continue
        opened += 1
        assert len(set(table.names)) == len(table.names)
        assert all(table.names)
        assert {len(column.values) for column in table.columns} == {len(sheet.lines)}
    assert opened
