"""Small copies that stand in after a jump."""

import pytest

from runbox_desktop.media import copies, proxies
from runbox_desktop.media.playable import cache_folder, prepare
from runbox_desktop.services.projects import settings
from tests import kit
from tests.kit import write_run


@pytest.fixture(autouse=True)
def for_small_clips(monkeypatch):
    monkeypatch.setattr(proxies, "LEAST_PIXELS", 0)
    monkeypatch.setattr(proxies, "PART", 50)


@pytest.mark.parametrize("name", ["open-groups.mp4", "trimmed.mp4", "odd-size-444.mp4", "vp8.webm"])
def test_each_proxy_is_of_its_own_picture(clips, name):
    playable = prepare(str(clips(name)))
    proxies.make_proxies(playable, lambda _: True, lambda: None)
    assert [kit.number_in(proxies.proxy_of(playable, index)) for index in range(112)] == list(range(112))


def test_the_work_stops_at_the_limit_and_goes_on_where_it_was_left(clips):
    playable, room = prepare(str(clips("plain.mp4"))), iter((True, False))
    proxies.make_proxies(playable, lambda _: next(room), lambda: None)
    assert (proxies.missing_parts(playable), proxies.proxy_of(playable, 50)) == ([1, 2], None)
    written = []
    proxies.make_proxies(playable, lambda size: written.append(size) or True, lambda: None)
    assert (len(written), kit.number_in(proxies.proxy_of(playable, 50))) == (2, 50)
    for part in cache_folder().glob("*.1.*"):
        part.write_bytes(part.read_bytes()[:300])
    assert proxies.proxy_of(playable, 50) is None
    assert not copies.trim(0, {playable.path}, with_proxies=True)
    copies.trim(0, {playable.path})
    assert list(cache_folder().iterdir()) == [playable.path]


@pytest.mark.slow
def test_a_proxy_of_the_right_tick_stands_in_until_the_picture_comes_but_never_zoomed_or_in_play(
    launch, project, clips
):
    settings.change(lambda stored: setattr(stored, "memory_cache_mib", settings.LEAST_MEMORY_MIB))
    for minute, name in enumerate("ab"):
        write_run(project, f"g/s/{name}", clips("one-keyframe.mp4"), frames=600, minute=minute)
    app = launch()
    app.until(lambda: app.player.preparation.idle)

    def has_proxies():
        return any(shot.is_proxy for shot in app.player.showing.shots)

    app.player.go(555)
    assert (has_proxies(), app.player.settled, app.numbers()) == (True, False, [555, 555])
    app.settle()
    assert (has_proxies(), app.numbers()) == (False, [555, 555])
    app.player.play()
    app.player.seek(20)
    assert not has_proxies()
    app.player.go(300)
    app.window.commands["zoom-in"].trigger()
    assert 300 not in app.numbers()
    app.settle()
    app.player.go(590)
    assert not has_proxies()
