"""The questions of the merge that is being settled, their answers, and their places on the map."""

from __future__ import annotations

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.navigation import fly_to
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.merge.overlays import ANSWERED_COLOUR, LABEL_RAISED_PX, OPEN_COLOUR
from pyrelago.editor.scene.drawables import MapPin, MapPins
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.storage.format.descriptions import Place
from pyrelago.world.terrain.surface import heights_at
from pyrelago.world.version_control.merge.questions import Answers, Question

_NEAREST_M = 45.0
_PICK_PX = 26


class MergeQuestions(Extension):
    """The list that the panel and the pins show. It is empty unless a merge is being settled."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.questions: list[Question] = []
        self.answers: Answers = {}
        self.places: dict[str, Place] = {}
        self.current_key = ""
        self._destination: Question | None = None
        self._pins: dict[str, list[tuple[Question, MapPin]]] = {}

    def set(self, questions: list[Question], places: dict[str, Place], answers: Answers) -> None:
        """Take up another list, and follow the current question's thing if the answers have moved it."""
        before = self.places.get(self.current_key)
        self.questions = questions
        self.places = {one.key: places.get(one.key, one.place) for one in questions if one.place}
        self.set_answers(answers)
        if before and self.places.get(self.current_key, before) != before:
            self.go_to(next(one for one in questions if one.key == self.current_key))

    def set_answers(self, answers: Answers) -> None:
        """Take up other answers to the same questions."""
        self.answers = answers
        self._pins = {}
        for number, question in enumerate(self.questions, 1):
            if place := self.places.get(question.key):
                answer = self.answer_to(question)
                state = "open" if not answer else answer if question.is_conflict else "repaired"
                colour = ANSWERED_COLOUR if answer else OPEN_COLOUR
                pin = MapPin(*place, f"{number}: {state}", colour, question.bounds)
                self._pins.setdefault(question.island_id, []).append((question, pin))
        self.changed.emit()
        self._session.view_changed.emit()

    def answer_to(self, question: Question) -> str:
        """Return the key of a question's chosen option, or "" while it is open."""
        answer = self.answers.get(question.key, "")
        return answer if any(option.key == answer for option in question.options) else ""

    @property
    def open(self) -> list[Question]:
        """The questions that have no answer."""
        return [question for question in self.questions if not self.answer_to(question)]

    def go_to(self, question: Question) -> None:
        """Make a question the current one, and travel to its place if it has one."""
        self.current_key = question.key
        self.changed.emit()
        if question.place and self._session.world.find_island(question.island_id):
            self._destination = question
            self._session.go_to(question.island_id)
            self.on_world_changed()

    def go_to_next_open(self) -> None:
        """Go to the first open question after the current one, or else to the first of all."""
        keys = [question.key for question in self.questions]
        start = keys.index(self.current_key) + 1 if self.current_key in keys else 0
        in_turn = self.questions[start:] + self.questions[:start]
        if question := next((one for one in in_turn if not self.answer_to(one)), None):
            self.go_to(question)

    def click(self, pointer: Pointer) -> None:
        """Go to the question whose pin or label is under the mouse."""
        if pins := self._pins.get(self._session.island.id):
            x, z = np.array([(pin.x, pin.z) for _, pin in pins]).T
            pixels = pointer.camera.pixels(np.column_stack([x, heights_at(pointer.ground, x, z), z]), pointer.size)
            away_px = np.nan_to_num(np.hypot(*(pixels - (0, LABEL_RAISED_PX) - pointer.pixel).T), nan=np.inf)
            if away_px.min() < _PICK_PX:
                self.go_to(pins[away_px.argmin()][0])

    def on_world_changed(self) -> None:
        """Fly to a question's place once its island has loaded, so that no height is read from a file here."""
        question = self._destination
        if question and (place := self.places.get(question.key)) and self._session.ready:
            self._destination = None
            if self._session.is_previewing and question.island_id == self._session.island.id:
                west, north, east, south = question.bounds or (0, 0, 0, 0)
                fly_to(self._session, *place, _NEAREST_M + 2 * max(east - west, south - north))

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the island's pins."""
        pins = self._pins.get(scene.island.id)
        return scene.with_data(MapPins(tuple(pin for _, pin in pins))) if pins else scene
