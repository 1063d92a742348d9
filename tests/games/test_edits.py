"""An edit changes a value's bytes, and nothing else about a file."""

import codecs
import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.command import tuning_file
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.parameter import Parameter
from runbox_desktop.games.edited_bytes import edited_bytes
from runbox_desktop.games.edits import Edit, Edits

UNTIDY = (
    '{ "_comment": "NAME", "top":Infinity,\r\n\t"inner": {"gravity": 1000, "list": [NaN, 1.50, "}"]},\n'
    '  "_comment": "NAME 2", "gravity" :  VALUE , "far": 1e99999,\r\n}'
)
ENCODINGS = [
    (b"", "utf-8", "é😀"),
    (codecs.BOM_UTF8, "utf-8", "é"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "重力"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "重力"),
    (b"", "utf-16-le", "é"),
    (b"", "cp1252", "é€"),
    (b"", "shift_jis", "重力、ジャンプ。"),
    (b"", "gbk", "重力"),
]
posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs modes and links")


def apply(path, **tuning):
    Edits([tuning_file.edit_for(path, tuning)], []).make()


def replacing(path, old, new):
    before = toml_file.read_text(path)
    return Edit(path, before, before.replace(old, new))


@pytest.mark.parametrize(("mark", "encoding", "name"), ENCODINGS)
def test_only_the_value_changes_in_a_tuning_file(tmp_path, mark, encoding, name):
    path, text = tmp_path / "t.json", UNTIDY.replace("NAME", name)
    path.write_bytes(mark + text.replace("VALUE", "1000").encode(encoding))
    foretold = tuning_file.edit_for(path, {"gravity": 912.5}).after_bytes()
    apply(path, gravity=912.5)
    assert path.read_bytes() == foretold == mark + text.replace("VALUE", "912.5").encode(encoding)


@pytest.mark.parametrize(("mark", "encoding", "name"), ENCODINGS)
def test_only_the_value_changes_in_any_file_even_if_its_editor_evens_out_line_ends(tmp_path, mark, encoding, name):
    path, text = tmp_path / "runbox.toml", f"# {name}\r\nspeed = 300 # {name}\n\r\nlast = 1"
    path.write_bytes(mark + text.encode(encoding))
    after = toml_file.edited(toml_file.read_text(path), path, lambda document: document.update(speed=5))
    Edits([Edit(path, toml_file.read_text(path), after)], []).make()
    assert path.read_bytes() == mark + text.replace("300", "5").encode(encoding)


def test_letters_are_kept_also_when_the_unknown_encoding_was_guessed_right(tmp_path):
    before = "# 重力A表\nspeed = 300 # ジャンプ"
    after = before.replace("300", "5")
    assert edited_bytes(tmp_path, before.encode("shift_jis"), before, after) == after.encode("shift_jis")


def test_a_new_letter_is_escaped_or_refused_where_the_encoding_is_unknown(tmp_path):
    path = tmp_path / "t.json"
    path.write_bytes(b'{"a": "\xe9", "b": "\xe8"}')
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        Edits([replacing(path, "a", "ü")], []).make()
    apply(path, a="ü")
    assert path.read_bytes() == b'{"a": "\\u00fc", "b": "\xe8"}'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}", '{"g": 2}'),
        ('{"a":1}', '{"a":1,"g":2}'),
        ('{"a": [1]}\n', '{"a": [1], "g": 2}\n'),
        ('{\r\n\t"a": 1,\r\n}', '{\r\n\t"a": 1,\r\n\t"g": 2,\r\n}'),
        ('{"g": 1, "\\u0067": null}', '{"g": 2, "\\u0067": 2}'),
    ],
)
def test_a_missing_key_is_added_in_the_files_own_layout(tmp_path, before, after):
    (tmp_path / "t.json").write_bytes(before.encode())
    apply(tmp_path / "t.json", g=2)
    assert (tmp_path / "t.json").read_bytes() == after.encode()


def test_a_number_keeps_its_type_and_one_that_is_the_same_keeps_its_spelling(tmp_path):
    (tmp_path / "t.json").write_text('{"a": 1000.0, "b": "1000", "c": "1.50", "d": 1e3}')
    apply(tmp_path / "t.json", a=900, b=900, c=1.5, d=1000)
    assert (tmp_path / "t.json").read_text() == '{"a": 900.0, "b": "900", "c": "1.50", "d": 1e3}'


NAMES = st.text('ab"\\{,: é', max_size=3)
SCALARS = st.one_of(st.booleans(), st.integers(-9, 9), NAMES)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner), max_leaves=4)


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(NAMES, VALUES, max_size=4), st.dictionaries(NAMES, SCALARS), st.sampled_from([None, 0, "\t"]))
def test_an_edited_tuning_file_holds_the_new_values_and_all_the_others(tmp_path, stored, tuning, indent):
    (tmp_path / "t.json").write_text(json.dumps(stored, indent=indent))
    after = tuning_file.edit_for(tmp_path / "t.json", tuning).after_bytes()
    assert json.dumps(json.loads(after)) == json.dumps(stored | tuning)


@pytest.mark.parametrize("word", ["Infinity", "-inf", "NaN", "1e99999"])
def test_a_parameter_that_is_not_finite_is_not_taken_for_its_default(tmp_path, word):
    path = tmp_path / "t.json"
    path.write_text(f'{{"g": {word}, "unset": null, "other": 3}}')
    parameter = Parameter(default=1)
    assert tuning_file.values_in(path, {"unset": parameter, "other": parameter}) == {"other": 3}
    with pytest.raises(Refusal, match=f"g is {word}"):
        tuning_file.values_in(path, {"g": parameter})


@posix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_mode_and_the_links_are_kept(tmp_path, link):
    real, linked = tmp_path / "real.json", tmp_path / "t.json"
    real.write_text('{"g": 1000}')
    real.chmod(0o600)
    link(real, linked)
    apply(linked, g=2)
    assert (real.read_text(), real.stat().st_mode & 0o777, linked.samefile(real)) == ('{"g": 2}', 0o600, True)


@pytest.fixture
def three(tmp_path):
    """A file that is changed, one that is made, and one more that is changed."""
    folder = tmp_path / "game"
    folder.mkdir()
    for name in "ac":
        (folder / name).write_text("old")
    edits = [
        replacing(folder / "a", "old", "new"),
        Edit(folder / "b", "", "new"),
        replacing(folder / "c", "old", "new"),
    ]
    return folder, Edits(edits, [])


def contents(folder):
    return {each.name: each.read_text() for each in folder.iterdir()}


def test_nothing_is_written_if_one_file_is_read_only(three):
    folder, edits = three
    (folder / "c").chmod(0o444)
    with pytest.raises(Refusal, match="c is read-only"):
        edits.make()
    assert contents(folder) == {"a": "old", "c": "old"}


def test_nothing_is_written_if_one_file_has_changed(three):
    folder, edits = three
    (folder / "c").write_text("theirs")
    with pytest.raises(Refusal, match="changed meanwhile"):
        edits.make()
    assert contents(folder) == {"a": "old", "c": "theirs"}


def test_the_earlier_files_are_put_back_if_a_later_one_fails(three, monkeypatch):
    folder, edits = three
    replace = os.replace

    def failing(source, target):
        if target.name == "c":
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(Refusal, match="No space left"):
        edits.make()
    assert contents(folder) == {"a": "old", "c": "old"}


def test_a_whole_number_in_a_tuning_file_stays_one(tmp_path):
    path = tmp_path / "t.json"
    path.write_text('{"coyote": 1, "dash": 0, "speed": 5}')
    apply(path, coyote=True, dash=True, speed=7.0)
    assert path.read_text() == '{"coyote": 1, "dash": 1, "speed": 7}'
