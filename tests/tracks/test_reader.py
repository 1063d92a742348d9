import json
import random

import numpy as np
import pytest

from runbox_desktop.core.tracks import track_format
from runbox_desktop.tracks import cells, csv_cells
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


@pytest.mark.parametrize("text", ["tick,Tick\n0,7\n1,9\n", "Tick,tick\n7,0\n9,1\n"])
def test_beside_tick_another_spelling_of_it_is_a_track(read, text):
    assert values(read(text), range(2)) == {"Tick": [7, 9]}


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
        "# " + CLEAN,
        "#" + CLEAN,
        "% " + CLEAN.replace(",", "\t"),
        CLEAN.replace("3,-4", "tick,hero.x,input.jump,on_floor,pose\n3,-4"),
        "# " + CLEAN.replace("3,-4", "\ufeff# tick,hero.x,input.jump,on_floor,pose\n3,-4"),
        CLEAN.splitlines(keepends=True)[0] + CLEAN,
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
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        ("tick,hero\n0,(1.5, 2)\n", "Put a vector in quotes"),
        ("tick;cost\n0;(1,234)\n1;(2,500)\n", "on line 2, cost is"),
        ("tick,a\n0,1\nend,2\n", 'on line 3, the tick is "end"'),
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
    for module in (cells, csv_cells):
        monkeypatch.setattr(module, "MOST_VALUES", 8)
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


@pytest.mark.parametrize("delimiter", [",", " ", "\t"])
def test_what_numpy_saves_is_read_by_its_ticks(tmp_path, delimiter):
    path = tmp_path / "tracks.csv"
    np.savetxt(path, [[0, 1.5], [2, 6.5]], delimiter=delimiter, header=f"tick{delimiter}hero.x")
    assert values(read_tracks(str(path)), range(3)) == {"hero.x": [1.5, None, 6.5]}


def test_a_hash_that_is_part_of_a_name_stays(read):
    assert list(read("#enemies,x\n1,2\n").by_name) == ["#enemies", "x"]


@pytest.mark.parametrize("text", ["x,y\n1,5\nx,y\n2,6\n", "x\n1\nx\n2\n", "x;y\n1,0;5\nx;y\n2,0;6\n"])
def test_a_header_that_is_written_again_takes_no_tick(read, text):
    assert values(read(text), range(3))["x"] == [1, 2, None]


def test_a_state_may_have_its_columns_name(read):
    assert values(read("jump\nidle\njump\nidle\n"), range(3)) == {"jump": ["idle", "jump", "idle"]}


@pytest.mark.parametrize(
    "spelling",
    [
        *("({}, {})", "({},{})", "[{}, {}]", "[ {}  {}]", "Vector2({}, {})", "<Vector2({}, {})>", "<{}, {}>"),
        *("{{X:{} Y:{}}}", "X={} Y={}", "({}; {})"),
    ],
)
@pytest.mark.parametrize("y", [9.0, -2e-05])
def test_a_vector_is_a_point(read, spelling, y):
    cells = [spelling.format(2.5, y), "", spelling.format("nan", 4), "null"]
    tracks = read("tick,hero\n" + "".join(f'{tick},"{cell}"\n' for tick, cell in enumerate(cells)))
    assert values(tracks) == {"hero.x": [2.5, None, None, None], "hero.y": [y, None, 4, None]}
    assert (tracks.points, tracks.warnings) == (["hero"], ())


def test_a_json_list_of_numbers_is_a_point_and_other_lists_are_states(read):
    rows = [{"at": [1, 2.5, 3], "bag": [1, 2], "keys": ["a", "b"]}, {"at": [4, None, 6], "bag": [1, 2, 3]}]
    tracks = read("".join(json.dumps(row) + "\n" for row in rows), "tracks.jsonl")
    assert values(tracks, [1]) == {
        "at.x": [4],
        "at.y": [None],
        "at.z": [6],
        "bag": ["[1, 2, 3]"],
        "keys": ['["a", "b"]'],
    }
    assert tracks.warnings == ()


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x,y\n1.5,1\n2.5,1\noops,1\n", 4),
        ('x,x.y\n"(1.5, 2)",7\n', 2),
        ('x,y\n"[1.5, 2, 3, 4, 5]",7\n', 2),
    ],
)
def test_decimals_that_have_to_be_read_as_text_are_warned_of(read, text, line):
    (warning,) = read(text).warnings
    assert warning.code == "track-read-as-text"
    assert f"The track x is read as text, and not as numbers: line {line} has" in warning.message


def test_the_last_tick_that_each_column_was_written_on(read):
    tracks = read("tick,x,held,never,at\n9,nan,,,\n0,1,key,,[1 2]\n4,2,key, ,\n")
    assert tracks.last_written == {"x": 9, "held": 4, "never": -1, "at.x": 0, "at.y": 0}
    assert read("tick,x,pose\n3,1,a\n5,2,b\n").last_written == {"x": 5, "pose": 5}
    rows = '{"held": "key", "never": null, "at": null}\n{"held": null, "at": {"x": 1}}\n'
    assert read(rows, "tracks.jsonl").last_written == {"held": 0, "never": -1, "at.x": 1}


@pytest.mark.parametrize("seed", range(5))
def test_a_blank_row_changes_nothing_though_the_other_parser_then_reads_the_file(read, monkeypatch, seed):
    monkeypatch.setattr(csv_cells, "_CHARACTERS_AT_ONCE", 50)
    monkeypatch.setattr(csv_cells, "ROWS_AT_ONCE", 7)
    dice = random.Random(seed)
    numbers = ["1", " -2.5", '"3e2"', "nan", "1e999", ".5"]
    words = ["run", '"a,b"', '"two\nlines"', '"say ""hi"""', "é#", ""]
    text = "tick,n,s\n0,1,a\n" + "".join(f"{at},{dice.choice(numbers)},{dice.choice(words)}\n" for at in range(1, 40))
    tidy, untidy = read(text), read(text + ",,\n")
    assert (tidy.last, tidy.warnings) == (39, ())
    assert (values(tidy, range(40)), tidy.last_written) == (values(untidy, range(40)), untidy.last_written)
