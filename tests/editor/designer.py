"""Works the window with mouse and keys alone, and looks at its pixels."""

import itertools
from contextlib import contextmanager

import numpy as np
from OpenGL import GL
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence, QMouseEvent, QOpenGLContext, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from pyrelago.editor.app.window.main_window import MainWindow
from pyrelago.editor.render.quality import QualityPreset
from pyrelago.world.terrain.surface import height_at

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Designer:
    left = False
    is_looking = False
    """Whether a test is taking a picture. Any other frame has few pixels."""

    def __init__(self, qtbot, folder, draft):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.editor = self.window.editor
        self.session = self.editor.session
        self.view = self.editor.viewport.widget
        self.view.frameSwapped.connect(self._blank_the_screen)
        self._draft = draft
        if draft:
            self.editor.viewport.set_preset(QualityPreset.LOW)
        self.window.resize(1366, 740)
        self.window.disk_watcher.clock.stop()  # or it could ask in the middle of a test that saves from outside
        for clock in self.window.findChildren(QTimer, "originals"):
            clock.stop()
        self.window.show()
        self.editor.files.start(folder)
        self.wait()

    def _blank_the_screen(self):
        """Every widget still paints, but Qt's last copy of them, to a screen that no test reads, fills no pixels."""
        compositor = QOpenGLContext.currentContext()
        if compositor and compositor is not self.view.context():
            GL.glEnable(GL.GL_RASTERIZER_DISCARD)
            self.view.frameSwapped.disconnect(self._blank_the_screen)

    def leave(self):
        if self.left:
            return
        self.left = True
        self.session.document.mark_saved(self.session.world, None)
        for dialog in QApplication.topLevelWidgets():
            if dialog.parent() is self.window:
                dialog.close()
        assert self.window.close()
        self.window.deleteLater()

    def panel(self, id):
        return self.editor.panels.widget(id)

    def wait(self):
        """Until all work is done and drawn."""
        if self._draft and not self.session.workers.idle:
            self.view.setUpdatesEnabled(False)
            self.qtbot.waitUntil(lambda: self.session.workers.idle, timeout=300_000)
            self.view.setUpdatesEnabled(True)
        self.qtbot.waitUntil(
            lambda: (
                self.session.workers.idle
                and self.editor.viewport.settled
                and not self.editor.viewport_area.loading_screen.isVisible()
            ),
            timeout=300_000,
        )

    @property
    def dialog(self):
        self.qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None)
        return QApplication.activeModalWidget()

    def _focused(self):
        """There is no window manager to hand the keyboard over."""
        top = QApplication.activeModalWidget() or self.window
        top.activateWindow()
        assert QTest.qWaitForWindowActive(top)
        return top.focusWidget() or top

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(self._focused(), keys.key(), keys.keyboardModifiers())

    def fill_in(self, *texts):
        """Type into the fields from the one in focus on, and press Enter."""
        for number, text in enumerate(texts):
            self.press(*["Tab"] * bool(number), "Ctrl+A")
            QTest.keyClicks(self._focused(), str(text))
        self.press("Return")

    def export(self, folder, key):
        """In the dialog, with the key that chooses the target."""
        QTest.keyClicks(self._focused(), str(folder))
        self.press("Tab", key, "Return")

    def enter(self, field, text):
        self.click_on(field)
        self.fill_in(text)

    def click_on(self, widget, at=None):
        QTest.mouseClick(widget, LEFT, PLAIN, at or widget.rect().center())

    def choose(self, choice):
        """One of the tool's own."""
        self.click_on(next(button for one, button in self.window.tool_panel.modes.items() if one.id == choice))

    def choose_asset(self, id, held=PLAIN):
        QTest.mouseClick(self.panel("assets").tiles.viewport(), LEFT, held, self.asset_tile(id))

    def asset_tile(self, id):
        """Its middle, once the browser has scrolled to it."""
        self.wait()
        tiles = self.panel("assets").tiles
        return tiles.reveal([entry.asset.id for entry in tiles.entries].index(id)).center()

    def choose_material(self, index):
        materials = self.panel("palette").materials
        self.click_on(materials.viewport(), materials.visualItemRect(materials.item(index)).center())

    def pixel(self, x, z, lift_m=0):
        point = (x, height_at(self.session.ground, x, z) + lift_m, z)
        return QPoint(*map(int, self.session.camera.pixel(point, (self.view.width(), self.view.height()))))

    def drag(self, *places, **how):
        """Over places on the ground."""
        self.drag_on(self.view, [self.pixel(*place) for place in places], **how)

    def drag_on(self, widget, pixels, button=LEFT, held=PLAIN, before_release=lambda: None):
        QTest.mousePress(widget, button, held, pixels[0])
        for first, second in itertools.pairwise(pixels):
            for step in range(1, 7):
                self.move_mouse(first + (second - first) * step / 6, held, button, widget)
        before_release()
        QTest.mouseRelease(widget, button, held, pixels[-1])

    def move_mouse(self, pixel, held=PLAIN, button=LEFT, widget=None):
        """With a button down. QTest's own move would let go of the keys that are held."""
        widget = widget or self.view
        on_screen = QPointF(widget.mapToGlobal(pixel))
        event = QMouseEvent(QEvent.Type.MouseMove, QPointF(pixel), on_screen, Qt.MouseButton.NoButton, button, held)
        QApplication.sendEvent(widget, event)

    def click(self, x, z, held=PLAIN):
        QTest.mouseClick(self.view, LEFT, held, self.pixel(x, z))

    def drop(self, *paths, onto=None):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        at = QPointF(self.view.mapTo(self.window, self.view.rect().center()))
        copy = Qt.DropAction.CopyAction
        for event in (QDragEnterEvent(at, copy, data, LEFT, PLAIN), QDropEvent(at, copy, data, LEFT, PLAIN)):
            QApplication.sendEvent((onto or self.window).windowHandle(), event)

    def answer(self, words):
        """Click the dialog's button that has these words."""
        self.click_on(
            next(one for one in self.dialog.findChildren(QPushButton) if words in one.text().replace("&", ""))
        )

    def command(self, words):
        self.press("Ctrl+Shift+P")
        self.fill_in(words)

    def previewed(self):
        """The dialog, once it shows what it would make."""
        self.qtbot.waitUntil(lambda: not self.dialog.preview.working, timeout=60_000)
        return self.dialog

    def wheel(self, pixel, notches):
        at = QPointF(pixel)
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.view, event)

    def scrub(self, *times_s):
        plot = self.panel("area_plot")
        pixels = [plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(time_s, 0.5))) for time_s in times_s]
        self.drag_on(plot.viewport(), pixels)

    @contextmanager
    def looking(self):
        """Within the block, frames have all their pixels."""
        Designer.is_looking = True
        try:
            yield
        finally:
            Designer.is_looking = False

    def picture(self):
        if self._draft and self.editor.viewport.preset is QualityPreset.LOW:
            self.editor.viewport.set_preset(QualityPreset.AUTOMATIC)
        self.wait()
        with self.looking():
            image = self.view.grabFramebuffer()
            if not self.editor.viewport.settled:  # more pixels want finer models and textures
                self.wait()
                image = self.view.grabFramebuffer()
        image = image.convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(float)

    def colour_at(self, x, z):
        picture = self.picture()
        at = self.pixel(x, z)
        return picture[at.y() - 1 : at.y() + 2, at.x() - 1 : at.x() + 2].mean((0, 1))

    def arrival_at(self, x, z):
        self.wait()
        return float(self.session.preview.fire.burn.layer.value(*self.session.island.grid.cell_at(x, z)))

    def value_at(self, layer, x, z):
        return self.session.island.layers[layer].value(*self.session.island.grid.cell_at(x, z))
