import pytest

from tests.by_hand.fakes import Sitting


@pytest.fixture
def sit(project):
    sittings = []

    def begin(game):
        sittings.append(Sitting(project, game))
        return sittings[-1]

    yield begin
    for each in sittings:
        each.close()
