"""The import dialog's choices and guesses, without the window."""

import pytest

from pyrelago.editor.features.imports.models.background import KitSurvey
from pyrelago.editor.features.imports.models.drops import models_among
from pyrelago.editor.features.imports.models.guesses import preset_by_name, use_by_name
from pyrelago.editor.features.imports.models.plan import KitPlan
from pyrelago.editor.features.imports.models.wording import kit_warnings
from pyrelago.world import InputError, import_model
from pyrelago.world.assets.burn_presets import BURN_PRESETS
from pyrelago.world.assets.meshes import read_lods
from pyrelago.world.core.progress import no_progress
from pyrelago.world.edits.assets import edit_prefab, edit_species
from pyrelago.world.exchange.model_files import find_model_files
from pyrelago.world.model.art import ArtUser, source_assets
from tests.editor.art import kits
from tests.support import ROOT


@pytest.fixture
def surveyed(workers):
    """A function that lists some files, or a world's assets, and returns the plan with all of them read."""

    def survey(*paths, world=None, assets=()):
        plan = KitPlan(world or kits.empty_world())
        surveys.append(KitSurvey(workers, plan, list))
        surveys[-1].set_running(True)
        plan.add_assets(assets)
        if paths:
            surveys[-1].search(list(paths))
        workers.finish()
        return plan

    surveys = []
    return survey


def imported(plan, world=None):
    return plan.edit()(world or kits.empty_world(), lambda model: None, lambda warning: None, no_progress)


@pytest.mark.parametrize(
    ("names", "use", "preset"),
    [
        (["SM_TreeHouse01"], "building", None),
        (["stone_wall"], "prop", "Stone"),
        (["RockA"], "plant", "Stone"),
        (["stone pine"], "plant", None),
        (["hay-bale"], "prop", "Thatch"),
        (["Bushes"], "plant", None),
        (["street_02", "buildings"], "building", None),
        (["fence", "trees"], "prop", None),
        (["firewood"], None, None),
    ],
)
def test_a_name_gives_a_first_guess(names, use, preset):
    assert use_by_name(names) == use
    assert getattr(preset_by_name(names[0], use), "name", None) == preset


def test_a_kit_is_told_from_a_world_from_tiles_and_from_pictures(tmp_path):
    world = import_model(kits.empty_world(), "prop", kits.write_block(tmp_path / "kit/Models/GLB/a.glb"))
    kits.write_image(tmp_path / "kit/preview.png", kits.RED)
    kits.saved(tmp_path / "worlds/first", world)
    for name in ("tiles/hill_x0_y0.png", "tiles/hill_x1_y0.png", "pictures/hill.png"):
        kits.write_image(tmp_path / name, kits.RED)
    kits.write_block(tmp_path / "tiles/hill.glb")
    folders = [tmp_path / name for name in ("worlds/first", "worlds", "tiles", "pictures", "kit")]
    assert models_among(folders) == [tmp_path / "kit"]


def test_a_model_that_has_not_been_read_yet_is_guessed_as_the_dialog_would(tmp_path, surveyed):
    kits.write_autumn_tree(tmp_path / "a.glb")
    kits.write_block(tmp_path / "b.glb")
    hurried = KitPlan(kits.empty_world())
    hurried.add_files(find_model_files([tmp_path]))
    for plan in (hurried, surveyed(tmp_path)):
        assert [user for user, _ in source_assets(imported(plan))] == [("species", "a"), ("prefab", "b")]


def test_of_loose_files_in_two_formats_only_the_better_is_ticked(tmp_path, surveyed):
    plan = surveyed(*(kits.write_block(tmp_path / name) for name in ("crate.gltf", "crate.glb")))
    assert {entry.name: entry.ticked for entry in plan.entries} == {"crate": True, "crate (gltf)": False}


def test_a_wrong_scale_is_named_and_one_height_sets_the_scale_of_all(tmp_path, surveyed):
    plan = surveyed(kits.write_block(tmp_path / "church.glb", 1.6), kits.write_block(tmp_path / "gate.glb", 0.2))
    assert "No building is high enough" in kit_warnings(plan)[0]
    plan.set_scale(1000)
    with pytest.raises(InputError, match="church: At this scale its longest side is 1,600 m"):
        plan.edit()
    plan.set_height(plan.entries[0], 12)
    world = imported(plan)
    assert (kit_warnings(plan), kits.height_of(world, "church"), kits.height_of(world, "gate")) == ([], 12, 1.5)


def test_a_kit_that_is_dropped_again_keeps_its_scale_uses_tags_and_burning(tmp_path, surveyed):
    world = import_model(kits.empty_world(), "building", kits.write_block(tmp_path / "kit/rock.glb"), scale=4)
    world = edit_prefab(world, "rock", tags=["mine"], flammability=0.25)
    kits.write_block(tmp_path / "kit/rock.glb", 2)
    kits.write_block(tmp_path / "kit/crate.glb")
    world = imported(surveyed(tmp_path / "kit", world=world), world)
    rock = world.prefabs["rock"]
    assert (rock.source.use, rock.tags, rock.parts[0].flammability) == ("building", ("mine", "kit"), 0.25)
    assert (kits.height_of(world, "rock"), kits.height_of(world, "crate")) == (8, 4)


def test_all_the_choices_can_be_made_later_without_the_originals(tmp_path, surveyed, workers):
    world = kits.empty_world()
    for write, name in (
        (kits.write_pack, "pack"),
        (kits.write_autumn_tree, "autumn"),
        (kits.write_swaying_card, "sway"),
    ):
        world = import_model(world, "plant", write(tmp_path / f"{name}.glb"))
    world = import_model(world, "prop", kits.write_card(tmp_path / "sign.glb", "paint.png"))
    world = edit_species(world, "autumn", height_m=14)
    for path in tmp_path.iterdir():
        path.unlink()
    plan = surveyed(world=world, assets=[user for user, _ in source_assets(world)])
    pack, autumn, sway, _ = plan.entries
    assert (plan.packs, plan.missing, autumn.size_m[1]) == ([pack], ["paint.png"], pytest.approx(14))
    plan.set_split([pack], True)
    plan.set_leafy(autumn, "Cube", False)
    plan.set_options([sway], vertex_colours=True)
    plan.set_texture_folder(kits.write_image(tmp_path / "elsewhere/deep/Paint.PNG", kits.RED).parents[1])
    plan.set_scale(2)
    workers.finish()
    assert plan.missing == []

    world = imported(plan, world)
    heights_m = {one.traits.id: one.traits.height_m for one in world.prototypes}
    assert heights_m == {"pack": 9, "autumn": 28, "sway": 4, "fir-v2": 18, "birch-v2": 12}
    meshes = {one.traits.id: read_lods(one.mesh)[0] for one in world.prototypes}
    assert (meshes["autumn"].leafy.any(), meshes["sway"].colours.min()) == (False, 0)
    assert (kits.height_of(world, "crate"), kits.height_of(world, "sign")) == (2, 4)
    sign = dict(source_assets(world))[ArtUser("prefab", "sign")].source
    assert (sign.missing, sign.references) == ((), ("textures/Paint.PNG",))


def test_the_manual_has_the_presets_numbers():
    manual = (ROOT / "docs/assets.md").read_text(encoding="utf-8")
    for name, catches, fuel_s, embers, blast_m in BURN_PRESETS:
        fuel = f"{fuel_s} s" if fuel_s else "by size"
        assert f"| {name} | {catches:g} | {fuel} | {embers:g} | {blast_m:g}" in manual
