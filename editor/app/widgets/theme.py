"""The window's colours and icons."""

from functools import cache
from string import Template

import qtawesome
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from pyrelago import resources

COLOURS = {
    "well": "#15181d",
    "panel": "#1e2229",
    "raised": "#2b313b",
    "line": "#3a414d",
    "text": "#dde2ea",
    "muted": "#939cab",
    "faint": "#59616e",
    "accent": "#ff8a3d",
    "chosen": "#5a3a24",
    "wind": "#7fd4f0",
    "good": "#52c98a",
    "bad": "#f0566a",
    "sea": "#123a5e",
}


@cache
def apply_theme() -> None:
    """Give the application its dark palette and style sheet, once."""
    application = QApplication.instance()
    role = QPalette.ColorRole
    palette = QPalette(QColor(COLOURS["panel"]))
    assert isinstance(application, QApplication)
    for name, roles in {
        "well": (role.Base,),
        "panel": (role.Window, role.AlternateBase),
        "raised": (role.Button, role.ToolTipBase),
        "text": (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText),
        "faint": (role.PlaceholderText,),
        "chosen": (role.Highlight,),
    }.items():
        for each_role in roles:
            palette.setColor(each_role, QColor(COLOURS[name]))
    for each_role in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each_role, QColor(COLOURS["faint"]))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(Template(resources.read_text("window.qss")).substitute(COLOURS))


def icon(name: str, colour: str = "text") -> QIcon:
    """Return a qtawesome icon in a theme colour. One in the text's colour lights up while its button is down."""
    on = dict.fromkeys(("color_on", "color_on_active"), COLOURS["accent" if colour == "text" else colour])
    return QIcon(qtawesome.icon(name, color=COLOURS[colour], color_disabled=COLOURS["faint"], **on))


def swatch(colour: str) -> QIcon:
    """Return an icon that is a square of one colour."""
    pixmap = QPixmap(32, 32)
    pixmap.fill(QColor(colour))
    patch = QIcon(pixmap)
    for mode in QIcon.Mode.Selected, QIcon.Mode.Disabled:
        patch.addPixmap(pixmap, mode)
    return patch
