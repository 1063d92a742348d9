import os
from contextlib import closing

import pytest

from tests.export.chromium import Chromium
from tests.export.screens import DESKTOP, PHONE


@pytest.fixture(
    scope="module", params=[pytest.param(name, marks=pytest.mark.engine) for name in ("chromium", "firefox")]
)
def browser(request, tmp_path_factory):
    program = request.getfixturevalue(f"{request.param}_program")
    if request.param == "firefox":
        # Marionette is loaded only here, as the quick tests have no use for it.
        from tests.export.firefox import Firefox as Driver
    elif os.name == "nt":
        pytest.skip("the pipe to Chromium needs a POSIX shell")
    else:
        Driver = Chromium
    with closing(Driver(tmp_path_factory.mktemp("profile"), program)) as driver:
        yield driver


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def screen(request, browser):
    """Runs the test on a phone with touch, and on a desktop with a mouse."""
    browser.use(request.param)
    yield request.param
    browser.open("about:blank")
    browser.use(DESKTOP)
