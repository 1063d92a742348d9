import os
import shutil

import pytest

from tests.export.chromium import Chromium


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if os.name == "nt" or not shutil.which("chromium"):
        pytest.skip("needs chromium on the PATH")
    chromium = Chromium(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()
