"""Turning Qt's mouse and key events over the viewport into drags. vispy's own events drop moves, so they are unused."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QTabletEvent, QWheelEvent
from typing_extensions import override

from pyrelago.editor.app.session.readout import ground_readout, object_readout
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools import navigation
from pyrelago.editor.app.tools.plugin_drag import press_tool
from pyrelago.editor.app.tools.tool import CarryDrag, DescribedDrag, Drag, Pointer, TypedDrag
from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.viewport.clock import AnimationClock
from pyrelago.editor.app.viewport.viewport import Viewport
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world.core.errors import InputError

_Button = Qt.MouseButton
_Modifier = Qt.KeyboardModifier
_FLY_KEYS = {ord(letter): letter for letter in navigation.FLY_KEYS}


_TYPED_CHARACTERS = frozenset("0123456789-.,\b")


class InputMode(Protocol):
    """Takes the viewport's mouse and movement keys away from the tools and the camera, as walking does."""

    hint: str
    """What the status bar says meanwhile."""

    def press(self, pointer: Pointer) -> Drag | None:
        """Begin a drag with any button."""

    def set_key(self, letter: str, pressed: bool) -> None:
        """Note that one of the keys that fly the camera has gone down or up."""

    def set_shift(self, held: bool) -> None:
        """Note whether Shift is held."""

    def release_keys(self) -> None:
        """Treat all keys as up, since their releases will go elsewhere."""

    def leave(self) -> None:
        """End the mode."""


class ViewportInput(QObject):
    """Sends the viewport's mouse and key events to the camera, the current tool or an `InputMode`."""

    hovered = Signal(str)
    """The status bar's text about what is under the mouse."""
    context_menu_requested = Signal(object)
    """The right button has been clicked, with this `Pointer`, and the camera has not flown."""
    preview_clicked = Signal(object)
    """The left button has been pressed on a preview, where no tool works, with this `Pointer`."""

    def __init__(self, session: Session, toolbox: Toolbox, viewport: Viewport) -> None:
        super().__init__(viewport.widget)
        self._session = session
        self._toolbox = toolbox
        self._viewport = viewport
        self.mode: InputMode | None = None
        self._drag: Drag | None = None
        self._button = _Button.NoButton
        self._hover: QPointF | None = None
        self._modifiers = _Modifier.NoModifier
        self._fly_pace = self._pressure = 1.0
        self.middle_orbits: Callable[[], bool] = lambda: False
        self._clock = AnimationClock(session, self)
        viewport.widget.installEventFilter(self)
        session.preview.changed.connect(self._show_hover)
        toolbox.changed.connect(self._show_hover)

    @property
    def dragging(self) -> bool:
        """Whether a drag is in progress."""
        return self._drag is not None

    def pointer(self) -> Pointer | None:
        """Return the mouse's state, or None if it is outside the viewport or the island is loading."""
        session = self._session
        widget = self._viewport.widget
        if self._hover is None or session.camera is None or not session.ready:
            return None
        ctrl, shift = (bool(self._modifiers & key) for key in (_Modifier.ControlModifier, _Modifier.ShiftModifier))
        pixel = self._hover.x() + 0.5, self._hover.y() + 0.5
        return Pointer(
            pixel, (widget.width(), widget.height()), session.camera, session.ground, ctrl, shift, self._pressure
        )

    def focus(self) -> None:
        """Move the camera in on what is under the mouse."""
        navigation.focus(self._session, self.pointer())
        self._show_hover()

    def set_mode(self, mode: InputMode | None) -> None:
        """Hand the mouse and the movement keys to a mode, or with None give them back to the tools."""
        self.mode = mode
        self._show_hover()

    def begin_carrying(self, drag: CarryDrag) -> None:
        """Take up a drag from a panel. The panel keeps the mouse, so it must call `carry_to`, and then `end`."""
        self.end()
        self._drag = drag

    def carry_to(self, on_screen: QPointF) -> None:
        """Move what is being carried to a position on the screen, unless that drag has been cancelled."""
        if isinstance(self._drag, CarryDrag):
            widget = self._viewport.widget
            position = widget.mapFromGlobal(on_screen)
            self._hover = position if widget.rect().contains(position.toPoint()) else None
            self._modifiers = _Modifier.NoModifier
            if pointer := self.pointer():
                self._drag.update(pointer)
            else:
                self._drag.leave()
            self._show_hover()

    def cancel(self) -> None:
        """Abandon any drag, and undo what it did."""
        drag = self._drag
        self._drag = None
        if drag:
            drag.cancel()
        if isinstance(drag, CarryDrag):
            self._show_hover()

    def end(self) -> None:
        """Finish any drag, and keep what it did."""
        drag = self._drag
        self._drag = None
        if drag:
            drag.end()
        if isinstance(drag, CarryDrag):
            self._show_hover()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent | QWheelEvent):
            self._hover = event.position()
            self._modifiers = event.modifiers()
            if pointer := self.pointer():
                self._dispatch_mouse(event, pointer)
            elif kind == QEvent.Type.MouseButtonRelease:  # behind the loading screen of an island that was flown to
                self.end()
            self._show_hover()
            return True
        if isinstance(event, QTabletEvent):  # it is left unaccepted, so that Qt follows it with a mouse event
            self._pressure = event.pressure() if event.buttons() else 1.0
            event.ignore()
            return True
        if isinstance(event, QKeyEvent) and isinstance(self._drag, TypedDrag) and self._type(event, self._drag):
            return True
        if isinstance(event, QKeyEvent) and kind != QEvent.Type.ShortcutOverride:
            return self._on_key(event)
        if isinstance(event, QKeyEvent) and event.key() in _FLY_KEYS and (self._flying or self.mode):
            # Accepting the key puts flying ahead of any command that has it.
            event.setAccepted(not event.modifiers() & _Modifier.ControlModifier)
            return event.isAccepted()
        if kind == QEvent.Type.Leave:
            self._hover = None
            self._show_hover()
        elif kind == QEvent.Type.WindowDeactivate:  # the release will go to someone else
            self.end()
        elif kind == QEvent.Type.FocusOut and self.mode:
            self.mode.release_keys()
        return False

    def _dispatch_mouse(self, event: QMouseEvent | QWheelEvent, pointer: Pointer) -> None:
        try:
            self._on_mouse(event, pointer)
        except InputError as refusal:
            self._session.failed.emit(refusal)

    def _on_mouse(self, event: QMouseEvent | QWheelEvent, pointer: Pointer) -> None:
        if isinstance(event, QWheelEvent):
            self._on_wheel(event.angleDelta().y() / 120, pointer)
        elif event.type() == QEvent.Type.MouseMove:
            if self._drag:
                self._drag.update(pointer)
        elif event.type() == QEvent.Type.MouseButtonRelease:
            if event.button() == self._button:
                is_right_click = isinstance(self._drag, navigation.FlyDrag) and not self._drag.has_moved
                self.end()
                if is_right_click and not self._session.is_previewing:
                    self.context_menu_requested.emit(pointer)
        elif not self._drag:
            self._viewport.widget.setFocus()
            is_double = event.type() == QEvent.Type.MouseButtonDblClick
            self._drag = self._begin(event.button(), replace(pointer, double_click=is_double))
            self._button = event.button()
            self._clock.fly(self._fly)

    def _begin(self, button: Qt.MouseButton, pointer: Pointer) -> Drag | None:
        if self.mode:
            return self.mode.press(pointer)
        if button == _Button.RightButton:
            return navigation.FlyDrag(self._session, pointer)
        if button == _Button.MiddleButton:
            return self._camera_drag(pointer, orbit=pointer.shift != self.middle_orbits())
        if button != _Button.LeftButton:
            return None
        if self._modifiers & _Modifier.AltModifier:
            return self._camera_drag(pointer, orbit=not pointer.shift)
        if self._session.is_previewing:
            self.preview_clicked.emit(pointer)
            return None
        return press_tool(self._toolbox.current, pointer)

    def _camera_drag(self, pointer: Pointer, *, orbit: bool) -> Drag:
        return navigation.OrbitDrag(self._session, pointer) if orbit else navigation.PanDrag(self._session, pointer)

    def _on_wheel(self, notches: float, pointer: Pointer) -> None:
        if isinstance(self._drag, navigation.FlyDrag):
            self._fly_pace = min(max(self._fly_pace * 1.25**notches, 0.05), 20)
        elif not (self._drag or self.mode):
            navigation.zoom(self._session, pointer, notches)

    def _type(self, event: QKeyEvent, drag: TypedDrag) -> bool:
        """Give a key to a drag, ahead of any command, and return whether it was taken. Enter ends the drag."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter or event.text() in _TYPED_CHARACTERS):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            if is_enter:
                self.end()
            else:
                drag.type_text(event.text())
            self._show_hover()
        return True

    def _on_key(self, event: QKeyEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        letter = None if event.isAutoRepeat() else _FLY_KEYS.get(event.key())
        if self.mode:
            is_shift = event.key() == Qt.Key.Key_Shift
            self.mode.set_shift(pressed if is_shift else bool(event.modifiers() & _Modifier.ShiftModifier))
        if letter and isinstance(self._drag, navigation.FlyDrag):
            if pressed:
                self._drag.keys.add(letter)
            else:
                self._drag.keys.discard(letter)
        elif letter and self.mode:
            self.mode.set_key(letter, pressed)
        return True

    def _show_hover(self) -> None:
        if self.mode:
            self._viewport.show_cursor()
            self.hovered.emit(self.mode.hint)
            return
        if isinstance(self._drag, navigation.CameraDrag):
            self._viewport.show_cursor()
            self.hovered.emit(
                f"Flying at {self._fly_pace:.2g}×: WASD, Q and E; the wheel sets the pace" if self._flying else ""
            )
            return
        if isinstance(self._drag, CarryDrag):
            self._viewport.show_cursor(self._drag.ring, self._drag.preview)
            self.hovered.emit(self._drag.status)
            return
        if isinstance(self._drag, DescribedDrag):
            self.hovered.emit(self._drag.status)
            return
        pointer = self.pointer()
        scene = self._session.scene()
        tool = self._toolbox.current
        guard = plugin_registry().guard
        at_tool = None if self._session.is_previewing else pointer
        if not self._drag:
            guard(tool.hover, None)(at_tool)
        self._viewport.show_cursor(
            guard(tool.ring, None)(at_tool) if at_tool else None,
            guard(tool.placement_preview, None)(at_tool) if at_tool and not self._drag else None,
        )
        readout = ""
        if scene and pointer and (hit := tool.object_under(pointer)):
            readout = object_readout(scene, hit.object)
        elif island := navigation.other_island(self._session, pointer):
            readout = f"{island.name}  ·  F travels there"
        elif scene and pointer and pointer.point is not None:
            readout = ground_readout(scene, pointer.point)
        self.hovered.emit("  ·  ".join(filter(None, (tool.status_note, readout))))

    @property
    def _flying(self) -> bool:
        return isinstance(self._drag, navigation.FlyDrag)

    def _fly(self, elapsed_s: float) -> None:
        if isinstance(self._drag, navigation.FlyDrag):
            self._drag.tick(elapsed_s, self._fly_pace)
        else:
            self._clock.fly(None)
