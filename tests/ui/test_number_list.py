from runbox_desktop.games.engine import GameNumber
from runbox_desktop.services.setup.ranking import Ranked
from runbox_desktop.ui.tune.setup.number_list import NumberList
from runbox_desktop.ui.tune.setup.numbers import about_the_list


def test_a_long_value_is_shortened_and_its_tip_has_all_of_it(qtbot):
    numbers = NumberList()
    qtbot.addWidget(numbers)
    numbers.fill([Ranked(GameNumber("n", "a.js:n", value), 1) for value in (1 / 60, 1234.25, 12345678)])
    assert [item.text(1) for item, _ in numbers.rows] == ["≈0.0167", "1234.25", "12345678"]
    assert "0.0166666666667" in numbers.rows[0][0].toolTip(1)


def test_the_list_says_what_to_do_if_no_number_with_a_name_moves_the_player():
    named, bare = GameNumber("n", "a.js:n", 2), GameNumber("y", "a.js:@1", 20, code="y -= 20")
    assert "Each ticked one" in about_the_list("go", [Ranked(named, 1), Ranked(bare, 1)])
    assert "Tick one to name it" in about_the_list("go", [Ranked(named, 0), Ranked(bare, 1)])
    assert "Pick in a Script" in about_the_list("go", [Ranked(named, 0)])
