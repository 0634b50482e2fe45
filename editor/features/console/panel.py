"""The Console tab: its log and its prompt."""

import textwrap
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import column, named
from pyrelago.editor.features.console.interpreter import Interpreter
from pyrelago.editor.features.console.prompt import ConsolePrompt
from pyrelago.world.model.world import World

_GREETING = """\
`world` is the open world, and `island` the current island's name. Assigning to `world` is an undo step, as in
    world = sculpt(world, "raise", [(200, 200)], metres=10, island=island)
help(sculpt) describes a function, Tab completes a name, and Esc stops a statement.
"""
_MAX_LOG_LINES = 5000
_MAX_LABEL_CHARACTERS = 40
_OUTPUT_INTERVAL_MS = 100


class ConsolePanel(QWidget):
    """Runs each statement as a task, shows its output, and records the world that it leaves as an undo step."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.interpreter = Interpreter()
        self.log = named(QPlainTextEdit(_GREETING, readOnly=True, maximumBlockCount=_MAX_LOG_LINES), "console")
        self.log.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.prompt = named(ConsolePrompt(self._completions), "console")
        self.prompt.setPlaceholderText("Type Python, and press Enter")
        self.prompt.submitted.connect(self._run)
        self.prompt.completions_found.connect(lambda names: self._write_line("  ".join(names)))
        self.setFocusProxy(self.prompt)
        layout = column(self.log, self.prompt, margin=6)
        layout.setSpacing(3)
        self.setLayout(layout)
        self._output_timer = QTimer(self, interval=_OUTPUT_INTERVAL_MS)
        self._output_timer.timeout.connect(self._show_output)

    def _completions(self, prefix: str) -> list[str]:
        if self._editor.is_idle():
            self.interpreter.names |= {"world": self._editor.world, "island": self._editor.island.name}
        return self.interpreter.completions(prefix)

    def _run(self, source: str) -> None:
        editor = self._editor
        if not editor.is_idle():
            editor.notify(f"{editor.tasks.title} is not finished. Wait for it, or press Esc to stop it.")
            return
        self.prompt.accept()
        self._write_line(">>> " + source.replace("\n", "\n... "))
        self._output_timer.start()
        editor.tasks.run(
            "Running Python",
            partial(self.interpreter.run, source, editor.world, editor.island.name),
            partial(self._finish, source, editor.world),
            exclusive=False,
            dropped=self._on_stopped,
        )

    def _finish(self, source: str, before: World, after: World | None) -> None:
        if after is None or after == before:
            self._end("")
        elif self._editor.session.document.is_current(before):
            label = textwrap.shorten(source.removeprefix("world = "), _MAX_LABEL_CHARACTERS, placeholder="…")
            self._editor.session.document.edit(f"Console: {label}", after)
            self._end("")
        else:
            self.interpreter.names["unapplied"] = after
            self._end(
                "Not applied, since the world was edited meanwhile. "
                "Run it again, or overwrite that with world = unapplied"
            )

    def _on_stopped(self) -> None:
        self.interpreter.mute_statement()
        self._end("Stopped. The world is as it was.")

    def _end(self, message: str) -> None:
        self._output_timer.stop()
        self._show_output()
        if message:
            self._write_line(message)

    def _write_line(self, text: str) -> None:
        self.interpreter.write(f"{text}\n")
        self._show_output()

    def _show_output(self) -> None:
        if text := self.interpreter.read_output():
            self.log.moveCursor(QTextCursor.MoveOperation.End)
            self.log.insertPlainText(text)
            self.log.ensureCursorVisible()
