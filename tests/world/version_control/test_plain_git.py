"""What git alone makes of a world, with no set-up."""

import numpy as np
import pytest

import pyrelago.world as api
from pyrelago.fire import burn
from pyrelago.world import InputError, open_world, save_world
from pyrelago.world.core.progress import no_progress
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.storage.cache import refresh_overviews
from pyrelago.world.version_control.git.revisions import open_revision
from tests.git import Team
from tests.support import files_in, rough_world, scenario_at, species_of_plants, with_plants, world_contents
from tests.world.version_control.levels import HARD, differences, level


def building(prefab, island):
    return lambda world: api.place_objects(
        world, [api.Placement(name=prefab, prefab=prefab, east_m=90, south_m=90)], island=island
    )


def raising(x, z):
    return lambda world: api.sculpt(world, "raise", [(x, z)], HARD, metres=4)


def planting(species, x):
    return lambda world: api.scatter(world, {species: 1}, [(x, 100)], api.Brush(size_m=80), per_hectare=60)


def assert_merges_by_itself(team, mine, theirs):
    team.diverge(mine, theirs)
    assert team.merge()
    merged = open_world(team.folder)
    assert differences(merged, mine(theirs(level()))) == []
    return merged


def test_a_firebreak_stays_snow_when_the_other_side_removes_a_material_before_it(tmp_path):
    world = api.flat_world(200)
    for name, spread_m_s in (("moss", 0.01), ("snow", 0), ("heather", 0.3)):
        world = world.with_material(api.Material(name=name, spread_m_s=spread_m_s))
    team = Team(tmp_path, world)

    def firebreak(world):
        return api.paint(world, "material", "snow", [(100, 0), (100, 200)], HARD.replace(size_m=6))

    team.diverge(lambda world: api.remove_material(world, "moss", "rock"), firebreak)
    assert team.merge()
    merged = open_world(team.folder)
    assert "moss" not in [material.name for material in merged.palette]
    assert burn(merged, scenario_at((20, 100))).burned_cells == 49 * 100


def test_oaks_stay_oaks_when_the_other_side_adds_or_removes_a_species(team):
    merged = assert_merges_by_itself(
        team, planting("oak", 100), lambda world: planting("pine", 900)(api.remove_species(world, "bush"))
    )
    assert set(species_of_plants(merged)) == {"oak", "pine"}


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (raising(100, 100), raising(900, 100)),
        (building("barn", "island"), building("saloon", "far")),
        (building("barn", "island"), lambda world: building("barn", "far")(building("saloon", "far")(world))),
        (building("barn", "island"), building("saloon", "island")),
        (
            lambda world: api.move_objects(world, ["hay-1"], east_m=400),
            lambda world: world.with_scenario(world.scenario("fire").replace(seed=5)),
        ),
        (lambda world: api.remove_objects(world, ["hay-2"]), lambda world: api.remove_objects(world, ["hay-3"])),
        (lambda world: world.with_settings(grow_s=5), lambda world: world.with_settings(systems=64)),
        (
            lambda world: world.with_material(api.Material(name="ash")),
            lambda world: world.with_material(api.Material(name="peat")),
        ),
        (
            lambda world: world.with_material(api.Material(name="mud"), "dirt"),
            lambda world: api.lay_path(world, api.Pathway(name="lane", points=[(50, 300), (200, 300)])),
        ),
        (
            lambda world: api.rename_object(world, "hay-2", "rick"),
            lambda world: world.with_scenario(
                api.Scenario(name="new", ignitions=[api.Ignition(on="hay-2")], rules=[api.Survives(place="hay-2")])
            ),
        ),
    ],
    ids=[
        "800 m apart",
        "new buildings",
        "one new building",
        "objects in one region",
        "a lit object",
        "removals",
        "settings",
        "materials",
        "a renamed material",
        "a renamed object",
    ],
)
def test_edits_to_different_regions_or_things_merge(team, mine, theirs):
    assert_merges_by_itself(team, mine, theirs)


def test_git_never_takes_a_new_thing_for_a_removed_one_that_the_other_side_has_edited(team):
    def swap(world):
        old = world.island().objects.by_name["hay-2"]
        return api.place_objects(api.remove_objects(world, ["hay-2"]), [old.replace(name="hay-9", id="")])

    team.diverge(swap, lambda world: api.move_objects(world, ["hay-2"], south_m=9))
    assert not team.merge()
    with pytest.raises(InputError, match=r"Git has stopped with conflicts.*Run `pyrelago merge"):
        open_world(team.folder)
    with pytest.raises(InputError, match="Git has stopped with conflicts"):
        save_world(level(), team.folder, overwrite=True)


def test_a_save_changes_only_the_files_of_what_was_edited_also_after_a_merge(team):
    assert_merges_by_itself(
        team, building("barn", "island"), lambda world: planting("oak", 100)(building("saloon", "island")(world))
    )
    team.save(lambda world: world)
    assert team.changed_paths() == []
    team.save(raising(512, 100))
    assert team.changed_paths() == ["islands/island/height/0_0.npy.zst", "islands/island/height/0_1.npy.zst"]
    team.commit()
    team.save(lambda world: api.remove_material(api.remove_objects(world, ["hay-2"]), "snow", "rock"))
    assert [path.split("/")[-2] for path in team.changed_paths()] == ["objects", "materials"]


def test_a_clone_with_windows_line_endings_has_no_overviews_and_makes_the_same_ones(tmp_path):
    world = with_plants(rough_world(0, (600, 40)), 300)
    team = Team(tmp_path / "team", world)
    team.diverge(raising(20, 20), raising(20, 1100))
    assert team.merge()
    team.git("clone", "--config", "core.autocrlf=true", "--config", "core.ignorecase=true", ".", tmp_path / "clone")
    clone = Team(tmp_path / "clone")
    assert not (clone.folder / "cache").exists()
    for folder in (team.folder, clone.folder):
        heights = open_world(folder).island().height
        assert np.array_equal(layer_overview(heights), heights.read()[::2, ::2])
        refresh_overviews(folder, no_progress)
    assert len(files_in(clone.folder / "cache")) == 5
    assert files_in(clone.folder / "cache") == files_in(team.folder / "cache")
    clone.save(lambda world: world)
    assert clone.changed_paths() == []
    assert world_contents(open_world(clone.folder)) == world_contents(raising(20, 20)(raising(20, 1100)(world)))


def test_the_teams_own_git_settings_are_kept_and_have_the_last_word(tmp_path):
    (tmp_path / ".gitignore").write_bytes(b"*.blend1")
    (tmp_path / ".gitattributes").write_bytes(lfs := b"*.glb filter=lfs diff=lfs merge=lfs -text\r\n")
    for _ in range(2):
        save_world(api.flat_world(20), tmp_path)
    assert (tmp_path / ".gitignore").read_text().splitlines()[1:] == ["/cache/", "/.saving/", "*.blend1"]
    attributes = (tmp_path / ".gitattributes").read_bytes()
    assert (attributes.endswith(lfs), attributes.count(b"*.glb"), attributes.count(b"*.npy.zst binary")) == (True, 1, 1)


def test_a_revision_opens_after_its_folder_has_been_moved(team):
    team.git("mv", "level", "moved")
    team.commit()
    assert differences(open_revision(team.folder, "HEAD~"), level()) == []
