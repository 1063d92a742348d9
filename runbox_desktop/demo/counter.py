"""The tick counter in a picture's corner, which lets anyone check that two clips are in step."""

import numpy as np

from runbox_desktop.demo.canvas import Drawing

_LETTERS = "0123456789TICK "
_SHEET = """
.###. ..#.. .###. .###. ...#. ##### ..##. ##### .###. .###. ##### .###. .###. #...# .....
#...# .##.. #...# #...# ..##. #.... .#... ....# #...# #...# ..#.. ..#.. #...# #..#. .....
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ..#.. ..#.. #.... #.#.. .....
#...# ..#.. ...#. ..##. #..#. ....# ####. ..#.. .###. .#### ..#.. ..#.. #.... ##... .....
#...# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....# ..#.. ..#.. #.... #.#.. .....
#...# ..#.. .#... #...# ...#. #...# #...# .#... #...# ...#. ..#.. ..#.. #...# #..#. .....
.###. .###. ##### .###. ...#. .###. .###. .#... .###. .##.. ..#.. .###. .###. #...# .....
"""
_DOTS = np.array([[dot == "#" for dot in row + " "] for row in _SHEET.strip().splitlines()], np.float32)
_GLYPHS = dict(zip(_LETTERS, np.hsplit(_DOTS.repeat(2, axis=0).repeat(2, axis=1), len(_LETTERS)), strict=True))


def draw_counter(canvas: Drawing, tick: int) -> None:
    text = np.hstack([_GLYPHS[letter] for letter in f"TICK {tick:03d}"])
    canvas.box((571, 25), (57, 14), 8, (14, 12, 36), 0.5)
    canvas.stamp(524, 18, text * 0.92, (255, 240, 226))
