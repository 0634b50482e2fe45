"""Registers the asset browser, the selected asset's form, and the command that removes an asset."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.features.assets.browser import AssetBrowser
from pyrelago.editor.features.assets.form import AssetForm
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import SelectedAsset


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that removes the selected asset."""
    choice = editor.session.extension(AssetChoice)
    remove = Command(
        "asset.remove",
        "Remove the asset, with all its copies",
        choice.remove,
        icon="mdi6.delete-outline",
        enabled=lambda: choice.selection_is_removable,
    )
    yield MenuSection("Edit", [remove], 30)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Assets tab, and the selected asset's form in the Inspect tab."""
    session = editor.session
    choice = session.extension(AssetChoice)
    browser = partial(AssetBrowser, editor)
    yield Panel(
        "assets", "Assets", browser, Area.LEFT, 10, menu_text="Assets", key="Ctrl+B", icon="mdi6.view-grid-outline"
    )
    form = partial(AssetForm, session, editor.actions)
    yield Panel("asset", "Asset", form, "inspect", 40, lambda: choice.selected_assets)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Open the browser after an import, and with any tool that places assets. It then stays open."""

    def show_imported(assets: list[SelectedAsset]) -> None:
        editor.panels.show("assets")
        cast(AssetBrowser, editor.panels.widget("assets")).show_imported(assets)

    def follow_tool() -> None:
        if editor.toolbox.current.assets:
            editor.panels.show("assets")

    editor.toolbox.chosen.connect(follow_tool)
    editor.session.extension(AssetChoice).imported.connect(show_imported)
    editor.mouse_help["Place one asset"] = "Drag it from Assets into the viewport"
