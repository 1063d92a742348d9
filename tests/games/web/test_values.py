"""Reading a browser game's values, and the edits that Apply makes. No browser is needed."""

import codecs
import random
from pathlib import Path

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.web.declarations import script_of
from runbox_desktop.games.web.engine import ENGINE
from runbox_desktop.games.web.numbers import named_numbers
from runbox_desktop.games.web.paths import GamePath
from runbox_desktop.games.web.saves import read_saves
from runbox_desktop.games.web.values import literal_at, same_literal_in
from runbox_desktop.services.setup.setting_up import engine_in
from tests.games.web.small_page import harness_in, write


def harness_with(folder, file, text, name):
    write(folder, {file: text}, tuning={"value": f"{file}:{name}"}, tracks={})
    return harness_in(folder)


@pytest.mark.parametrize(
    ("file", "text", "name", "value"),
    [
        ("a.js", "(function () { var A = 1, G = «9.8 * 6» /* 7 */; })()", "G", 58.8),
        ("a.js", "// const J = 1\nconst s = 'J = 2'; export const J = «-0x10»", "J", -16),
        ("a.js", "const c = Object.freeze({ a: { 'g': «1_000» }, g: 2 });", "c.a.g", 1000),
        ("a.js", "new Game({ physics: { gravity: { y: «300» } } })", "physics.gravity.y", 300),
        ("a.js", "class P { stop() { this.v = 0 } constructor() { this.v = «.5» } }", "v", 0.5),
        ("a.js", "class P { v = 1 } class Q { static v = «2» }", "Q.v", 2),
        ("a.js", "let v = «1»; function f() { let v = 2 }", "/v", 1),
        ("a.js", "let v = 1; const f = () => { let v = «2» }", "f/v", 2),
        ("a.js", "{ let v = 1 } { let v = «2» }", "v@2", 2),
        ("a.ts", "class P { private readonly v: number = «4»; }", "P/v", 4),
        ("a.ts", "export const C: T<{ v: 1 }> = { v: «1e3» } as const;", "C.v", 1000),
        ("a.html", '<p>é v = 1<script type="x">let v = 2</script><script>let é, v = «3»</script>', "v", 3),
    ],
)
def test_a_value_is_read_and_only_its_bytes_are_changed(tmp_path, file, text, name, value):
    before, _, rest = text.partition("«")
    written, _, after = rest.partition("»")
    harness = harness_with(tmp_path, file, before + written + after, name)
    assert harness.present() == {"value": value}
    assert harness.edits_to({"value": value}).edits == []
    harness.edits_to({"value": -7.25}).make()
    assert (tmp_path / file).read_bytes() == f"{before}-7.25{after}".encode()


def test_any_value_is_read_back_and_a_files_encoding_and_line_ends_stay(tmp_path):
    chance = random.Random(1)
    for mark, encoding in ((b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "cp1252")):
        head, tail = mark + "// größe\r\nlet v = ".encode(encoding), ";\n// é\r\n".encode(encoding)
        harness = harness_with(tmp_path, "a.js", head + b"1" + tail, "v")
        for _ in range(8):
            value = chance.uniform(-1, 1) * 10.0 ** chance.randint(-5, 20)
            harness.edits_to({"value": value}).make()
            data = (tmp_path / "a.js").read_bytes()
            assert float(data.removeprefix(head).removesuffix(tail)) == value == harness.present()["value"]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("let v = 1\nfunction f() {\nlet v = 2 }", "v", r"lines 1.* 3\. Choose one, as in a.js:/v or a.js:f/v"),
        ("const SPEED = 1", "SPED", "Did you mean SPEED"),
        ("const a = 1, v = a * 2", "v", "line 1. Tune a number"),
        ("let v", "v", "is given no value"),
        ("let v = 1", "v w", "names nothing"),
    ],
)
def test_a_path_that_is_not_one_value_is_refused(tmp_path, text, name, message):
    with pytest.raises(Refusal, match=message):
        harness_with(tmp_path, "a.js", text, name).edits_to({"value": 5})


def test_a_file_outside_the_folder_is_not_edited(tmp_path):
    (tmp_path / "a.js").write_text("let v = 1")
    write(tmp_path / "game", tuning={"value": "../a.js:v"})
    with pytest.raises(Refusal, match="There is no"):
        harness_in(tmp_path / "game").edits_to({"value": 5})


def test_every_listed_number_has_a_path_that_leads_to_it(tmp_path):
    text = "let v = 1, o = { v: 2 }; function f() { let v = 3; g({ v: 4 }); g({ v: 5 }) } class A { v = 6 }"
    numbers = named_numbers("a.js", script_of(text.encode(), ".js"))
    write(tmp_path, {"a.js": text}, tuning={f"n{each.value}": each.path for each in numbers})
    assert harness_in(tmp_path).present() == {f"n{value}": value for value in range(1, 7)}


def test_a_bare_number_gets_a_name_below_the_imports(tmp_path):
    text = 'import a from "a";\r\n\r\n/** Jumps é. */\r\nfunction jump() { a.setVelocityY(-500); }\r\n'
    harness = harness_with(tmp_path, "a.ts", text, "jump")
    shown, (found,) = ENGINE.script(harness, "a.ts")
    assert (shown[found.start : found.end], found.number.name) == ("-500", "velocity_y")
    for name, message in (("SPEED", "game.js has the name"), ("class", "can't name")):
        with pytest.raises(Refusal, match=message):
            ENGINE.naming_edit(harness, found.number, name)
    edit, path = ENGINE.naming_edit(harness, found.number, "JUMP")
    expected = text.replace("-500", "JUMP").replace("/**", "const JUMP = -500;\r\n\r\n/**")
    assert (edit.after_bytes(), path) == (expected.encode(), "a.ts:JUMP")


def test_a_value_is_found_in_compiled_code_only_where_that_is_sure():
    source = script_of(b"const v: number = 1000; f(5, 5 as 5);", ".ts")

    def start_in(compiled, name):
        found = same_literal_in(script_of(compiled, ".js"), source, GamePath.of(f"a.ts:{name}"))
        return found and found.node.start_byte

    assert [start_in(b"const v = 1e3; f(5, 5);", name) for name in ("v", "@1:30")] == [10, 20]
    assert [start_in(b"const v = 900; f(5, 5, 5);", name) for name in ("v", "@1:30")] == [None, None]


def test_init_sees_a_page_or_a_package_unless_the_folder_has_another_kind_of_game(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "index.html").touch()
    assert engine_in(tmp_path) is None
    (tmp_path / "package.json").write_text("{}")
    assert (engine_in(tmp_path), ENGINE.new_game(tmp_path)["page"]) == ("web", "docs/index.html")
    (tmp_path / "package.json").write_text('{"devDependencies": {"vite": "7"}}')
    assert "{port}" in ENGINE.new_game(tmp_path)["serve"]
    (tmp_path / "main.lua").touch()
    assert engine_in(tmp_path) == "love"


@pytest.mark.parametrize("page", ["hop.html", "src/hop.html"])
def test_a_folder_with_one_page_of_any_name_is_a_browser_game(tmp_path, page):
    (tmp_path / "src").mkdir()
    (tmp_path / page).touch()
    assert (engine_in(tmp_path), ENGINE.new_game(tmp_path)["page"]) == ("web", page)
    (tmp_path / "other.html").touch()
    assert engine_in(tmp_path) is None


def test_a_bare_number_that_loses_its_minus_does_not_join_the_word_before_it():
    literal = literal_at(script_of(b"function f(){return-5}", ".js"), GamePath.of("a.js:@1:20"))
    assert literal.splice_to(3).text == "(3)"


def test_released_saves_still_open():
    assert read_saves(Path(__file__).parents[2] / "released" / "3" / "browser.saves") == {"level": "3"}
