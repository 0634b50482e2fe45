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
        for one in roles:
            palette.setColor(one, QColor(COLOURS[name]))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(COLOURS["faint"]))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(Template(resources.read_text("window.qss")).substitute(COLOURS))


def icon(name: str, colour: str = "text") -> QIcon:
    """A plain one lights up while its button is down. One with a colour of its own means something by it."""
    on = dict.fromkeys(("color_on", "color_on_active"), COLOURS["accent" if colour == "text" else colour])
    return QIcon(qtawesome.icon(name, color=COLOURS[colour], color_disabled=COLOURS["faint"], **on))


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(QColor(colour))
    patch = QIcon(pixmap)
    patch.addPixmap(pixmap, QIcon.Mode.Selected)
    return patch
