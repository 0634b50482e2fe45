"""A repository that has the level committed."""

import shutil

import pytest

from tests.git import Team
from tests.world.version_control.levels import level


@pytest.fixture(scope="session")
def _first_commit(tmp_path_factory):
    return Team(tmp_path_factory.mktemp("team"), level()).top


@pytest.fixture
def team(_first_commit, tmp_path):
    """A repository of the test's own, with the level in it."""
    return Team(shutil.copytree(_first_commit, tmp_path / "a [team]'s repository"))
