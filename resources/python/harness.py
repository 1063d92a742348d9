"""Records one run for `runbox record`. Put your game in place of the box, and keep it deterministic."""

import numpy as np

from runbox_desktop.record import Recorder, tuning

TICK_RATE, WIDTH, HEIGHT, GROUND = 60, 480, 270, 230
values = tuning(gravity=1200, jump_speed=420)
x, y, fall_speed = 40.0, float(GROUND), 0.0

with Recorder(tick_rate=TICK_RATE, tuning=values, view={}) as run:
    while run.tick < (run.tape_ticks or 120):
        x += 150 / TICK_RATE * run.held("right")
        if y == GROUND and run.held("jump"):
            fall_speed = -values["jump_speed"]
            run.event("jump", x=x, y=y)
        if fall_speed or y < GROUND:
            fall_speed += values["gravity"] / TICK_RATE
            y = min(y + fall_speed / TICK_RATE, GROUND)
            if y == GROUND:
                fall_speed = 0
                run.event("land", x=x, y=y)
        run.track(hero=(x, y - 8), on_floor=y == GROUND)

        picture = np.full((HEIGHT, WIDTH, 3), (24, 30, 52), np.uint8)
        picture[GROUND:] = (70, 110, 90)
        picture[max(round(y) - 16, 0) : max(round(y), 0), round(x) - 8 : round(x) + 8] = (255, 200, 60)
        run.picture(picture)
        run.advance()
