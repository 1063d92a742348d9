import pytest

from runbox_desktop.games.web.kept import KEPT


@pytest.fixture
def browser(chromium_program):
    """The browser that is kept between takes ends with the test."""
    yield
    KEPT.end_all()
