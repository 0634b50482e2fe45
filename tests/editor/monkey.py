"""A hurried designer who acts at random, with the mouse and the keys, and seldom waits for anything."""

import random
from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from pyrelago.editor.app.widgets.form_dialog import PathField
from pyrelago.editor.features.game.link_control import LinkControl
from pyrelago.editor.features.game.play import GodotLauncher
from pyrelago.editor.features.walk.simulation import WalkSimulation
from tests.editor.designer import LEFT, PLAIN

_Button = Qt.MouseButton
_Modifier = Qt.KeyboardModifier
_BUTTONS = *[LEFT] * 8, _Button.MiddleButton, _Button.RightButton
_HELD = *[PLAIN] * 6, _Modifier.ControlModifier, _Modifier.ShiftModifier, _Modifier.AltModifier
_NUMBERS = "0", "0.5", "2", "7", "40", "90", "300", "-5", "x", ""
_NAMES = "barn", "a/b", '<b>"x"', "=1+1", " ", ""
_CONTROLS = QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QGraphicsView, QLineEdit, QSlider, QTabBar
_LEFT_ALONE = "quit", "new.demo", "export.play"
"""They end the run, take long, or start another program."""


class Monkey:
    """The seed fixes its choices. What they meet also depends on how far the workers have got."""

    def __init__(self, designer, seed, paths):
        """`paths` are all that it types into a dialog that wants one."""
        self.designer = designer
        self.window = designer.window
        self.view = designer.view
        self.random = random.Random(seed)
        self.paths = paths
        self.done = Counter()
        self._pressed = None
        self._commands = [id for id in self.window.editor.actions.default_keys if id not in _LEFT_ALONE]

    def act(self):
        if popup := QApplication.activePopupWidget():
            self._leave(popup)
        elif dialog := QApplication.activeModalWidget():
            self._let_go()
            self._do(self.random.choice([self._poke, self._answer]), dialog)
        else:
            weights = {self._command: 6, self._edit: 3, self._tool: 2, self._poke: 6, self._scrub: 1, self._wheel: 1}
            weights |= {self._click: 4, self._hold: 3, self._move: 4, self._wait: 1}
            self._do(*self.random.choices(list(weights), list(weights.values())))
        QApplication.processEvents()

    def rest(self):
        """Let go of the mouse, put every dialog away, and wait until all is still."""
        self._let_go()
        while True:
            self.window.editor.component(LinkControl).stop()
            self.designer.session.extension(WalkSimulation).stop()
            self.designer.session.playhead.pause()
            if self.designer.session.view_options.always_animate:
                self.designer.session.view_options.toggle_always_animate()
            self.designer.qtbot.waitUntil(lambda: not self.window.editor.tasks.busy, timeout=120_000)
            if not (dialogs := [one for one in self.window.findChildren(QDialog) if one.isVisible()]):
                break
            dialogs[-1].reject()
        if popup := QApplication.activePopupWidget():
            popup.close()
        if game := self.window.editor.component(GodotLauncher).game:  # the command palette can still start one
            game.kill()
            game.wait()
        self.designer.wait()

    def _do(self, action, *arguments):
        self.done[action.__name__.lstrip("_")] += 1
        action(*arguments)

    def _command(self, ids=None):
        action = self.window.editor.actions[self.random.choice(ids or self._commands)]
        if action.shortcuts():
            self.designer.press(action.shortcut().toString())
        else:
            action.trigger()

    def _edit(self):
        self._command(["undo", "undo", "redo", "remove", "cancel", "fire.play", "object.copy", "view.all"])

    def _tool(self):
        self._command([id for id in self._commands if id.startswith("tool.")])

    def _click(self):
        self._hold()
        self._let_go()

    def _hold(self):
        """The button stays down through whatever comes next."""
        self._let_go()
        self._pressed = self.random.choice(_BUTTONS)
        QTest.mousePress(self.view, self._pressed, self.random.choice(_HELD), self._somewhere(self.view))

    def _move(self):
        QTest.mouseMove(self.view, self._somewhere(self.view))
        if self.random.random() < 0.4:
            self._let_go()

    def _let_go(self):
        if button := self._pressed:
            self._pressed = None
            QTest.mouseRelease(self.view, button, PLAIN, self._somewhere(self.view))

    def _wheel(self):
        self.designer.wheel(self._somewhere(self.view), self.random.randint(-3, 4))

    def _scrub(self):
        self._let_go()
        self._drag_over(self.window.editor.panels.widget("area_plot").viewport(), 5)

    def _wait(self):
        self.designer.qtbot.wait(self.random.choice([5, 30, 150]))

    def _poke(self, within=None):
        """Any control that is on show, or any widget that takes the mouse for itself."""
        self._let_go()
        widgets = [one for one in (within or self.window).findChildren(QWidget) if self._is_live(one)]
        kind = self.random.choice(sorted({type(one).__name__ for one in widgets}) or [None])
        widget = self.random.choice([one for one in widgets if type(one).__name__ == kind] or [None])
        if isinstance(widget, PathField):
            widget.edit.setText(str(self.random.choice(self.paths)))
        elif isinstance(widget, QAbstractSpinBox | QLineEdit):
            self.designer.click_on(widget)
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(_NAMES if isinstance(widget, QLineEdit) else _NUMBERS))
            QTest.keyClick(widget, Qt.Key.Key_Tab if within else Qt.Key.Key_Return)
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_End]))
        elif isinstance(widget, QAbstractButton):
            self.designer.click_on(widget)
        elif widget:
            surface = widget.viewport() if isinstance(widget, QAbstractItemView | QGraphicsView) else widget
            at = self._drag_over(surface, self.random.randint(1, 2))
            if self.random.random() < 0.2:
                QTest.mouseDClick(surface, LEFT, PLAIN, at)

    def _is_live(self, widget):
        own = isinstance(widget, (*_CONTROLS, PathField)) or "mousePressEvent" in vars(type(widget))
        inside = isinstance(widget.parentWidget(), PathField | QAbstractSpinBox)
        words = widget.text() if isinstance(widget, QAbstractButton) else ""
        return own and not inside and widget.isVisible() and widget.isEnabled() and "demo" not in words

    def _answer(self, dialog):
        for field in dialog.findChildren(PathField):
            field.edit.setText(str(self.random.choice(self.paths)))
        keen = self.random.random() < 0.7 and not isinstance(dialog, QFileDialog)
        self.designer.press("Return" if keen else "Esc")

    def _leave(self, popup):
        self._do(self._poke, popup)
        for key in ("Down", "Return", "Esc"):
            if popup is QApplication.activePopupWidget():
                QTest.keyClick(popup, getattr(Qt.Key, f"Key_{key}".replace("Esc", "Escape")))

    def _drag_over(self, widget, stops):
        pixels = [self._somewhere(widget) for _ in range(stops)]
        self.designer.drag_on(widget, pixels)
        return pixels[-1]

    def _somewhere(self, widget):
        return QPoint(*(round(self.random.triangular(0, side)) for side in widget.size().toTuple()))
