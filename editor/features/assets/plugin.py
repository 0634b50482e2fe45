"""Registers the asset browser, the selected asset's form, and the command that removes an asset."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.features.assets.browser import AssetBrowser
from pyrelago.editor.features.assets.form import AssetForm
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that removes the selected asset."""
    choice = editor.session.extension(AssetChoice)
    remove = Command(
        "asset.remove",
        "Remove the asset, with all its copies",
        choice.remove,
        icon="mdi6.delete-outline",
        enabled=lambda: choice.selected_is_own,
    )
    yield MenuSection("Edit", [remove], 30)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Assets tab, and the selected asset's form in the Inspect tab."""
    session = editor.session
    choice = session.extension(AssetChoice)
    browser = partial(AssetBrowser, session, editor.toolbox, editor.actions)
    yield Panel(
        "assets", "Assets", browser, Area.LEFT, 10, menu_text="Assets", key="Ctrl+B", icon="mdi6.view-grid-outline"
    )
    yield Panel("asset", "Asset", partial(AssetForm, session, editor.actions), "inspect", 40, lambda: choice.selected)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Open the browser with any tool that places assets. It then stays open, so that the viewport does not jump."""

    def follow_tool() -> None:
        if editor.toolbox.current.assets:
            editor.panels.show("assets")

    editor.toolbox.chosen.connect(follow_tool)
