import json
import random

import pytest

from runbox_desktop.core import track_format
from runbox_desktop.tracks import cells
from runbox_desktop.tracks.reader import read_tracks

CLEAN = "tick,hero.x,input.jump,on_floor,pose\n0,1.5,0,true,idle\n1,2.25,1,false,jump\n3,-4,,,\n"
VALUES = {
    "hero.x": [1.5, 2.25, None, -4],
    "input.jump": [False, True, True, True],
    "on_floor": [True, False, False, False],
    "pose": ["idle", "jump", "jump", "jump"],
}


@pytest.fixture
def read(tmp_path):
    def read(text, name="tracks.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_tracks(str(tmp_path / name))

    return read


def values(tracks, ticks=range(4)):
    return {name: [track.at(tick) for tick in ticks] for name, track in tracks.by_name.items()}


def test_flags_and_states_hold_and_numbers_do_not(read):
    tracks = read(CLEAN)
    assert (values(tracks), tracks.warnings) == (VALUES, ())
    assert [each.kind for each in tracks.by_name.values()] == ["number", "flag", "flag", "state"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("1.5", "1,5").replace("2.25", "2,25"),
        "Jump test\n\n,,,,\n" + CLEAN + "\n,,,,\n",
        CLEAN.replace("tick", "Frame").replace("true", "TRUE").replace("false", "False"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.rstrip("\n"),
        CLEAN + "0,1.5,0,true,idle\n",
        "\n".join(CLEAN.splitlines()[at] for at in (0, 3, 1, 2)) + "\n",
        "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines()),
    ],
)
def test_habits_of_spreadsheets_and_engines_give_the_clean_result(read, text):
    tracks = read(text)
    assert (values(tracks), tracks.warnings) == (VALUES, ())


def test_utf16_from_a_spreadsheet(read):
    assert values(read(CLEAN.replace(",", "\t"), encoding="utf-16")) == VALUES


def test_without_a_tick_column_a_row_is_its_tick(read):
    assert values(read("a,b\n5,x\n6,y\n"), range(2)) == {"a": [5, 6], "b": ["x", "y"]}


def test_jsonl_flattens_and_may_be_cut_off(read):
    rows = [{"tick": 0, "hero": {"x": 1, "y": 2.5}, "up": False}, {"tick": 2, "hero": {"x": 3}, "pose": "run"}]
    tracks = read("\n".join(map(json.dumps, rows)) + '\n{"tick": 3, "he', "tracks.jsonl")
    assert values(tracks, (0, 2)) == {"hero.x": [1, 3], "hero.y": [2.5, None], "up": [False] * 2, "pose": [None, "run"]}
    assert ([each.code for each in tracks.warnings], tracks.points) == (["tracks-cut-off"], ["hero"])


def test_a_row_that_is_cut_off_is_left_out_with_a_warning(read):
    tracks = read(CLEAN + "4,12")
    assert (values(tracks), tracks.last, [each.code for each in tracks.warnings]) == (VALUES, 3, ["tracks-cut-off"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "1,9,1,false,jump\n", "tick 1 has two different rows, on lines 3 and 5"),
        ("", "empty"),
        ("tick,a,a\n0,1,2\n", "two columns"),
        ("tick,a\n0,1,5\n1,2,5\n", "line 2 has 3 cells"),
        ("tick,a\n0.5,1\n", "on line 2, the tick is"),
        ("tick;a\n0;1.234,5\n", "on line 2, a is"),
        ("tick\ta\n0\t1,234\n", "decimal, or between thousands"),
        ("tick," + ",".join(f"t{at}" for at in range(track_format.MOST_TRACKS + 1)) + "\n", "limit of 512"),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_file_is_a_warning_that_names_the_cause(read, text, cause):
    tracks = read(text)
    (warning,) = tracks.warnings
    assert (tracks.by_name, warning.code) == ({}, "tracks-unreadable")
    assert cause in warning.message


def test_too_many_values_are_refused(read, monkeypatch):
    monkeypatch.setattr(cells, "MOST_VALUES", 8)
    assert "more than the limit" in read(CLEAN).warnings[0].message


@pytest.mark.parametrize("seed", range(20))
def test_any_table_reads_back_as_it_was_written(read, seed):
    dice = random.Random(seed)
    makers = {"n": lambda: dice.uniform(-1e4, 1e4), "f": lambda: dice.random() < 0.5, "s": lambda: dice.choice("xyé")}
    rows = {tick: {name: make() for name, make in makers.items()} for tick in dice.sample(range(99), 30)}
    mark = dice.choice(",;\t")
    lines = [mark.join(["tick", *makers]), *(mark.join(map(str, [tick, *row.values()])) for tick, row in rows.items())]
    text = "\n".join(lines).replace(".", "," if mark == ";" else ".") + "\n"
    objects = "".join(json.dumps({"tick": tick, **row}) + "\n" for tick, row in rows.items())
    for tracks in (read(text), read(objects, "tracks.jsonl")):
        assert values(tracks, rows) == {name: [row[name] for row in rows.values()] for name in makers}
