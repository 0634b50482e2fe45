"""Typing an amount during a drag, with no window."""

import pytest

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.selection.drags import TransformDrag
from pyrelago.editor.features.selection.gestures import ScaleGesture, SnapSteps
from pyrelago.editor.features.selection.gizmo import UP, Gizmo, GizmoMode, Handle, HandleShape
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.world.model.document import Document
from tests.support import with_placements, world_of


@pytest.mark.parametrize(("typed", "scale", "message_count"), [("0.5", 0.5, 0), ("0", 1, 1)])
def test_only_the_finished_amount_is_refused(workers, typed, scale, message_count):
    session = Session(workers, Document(with_placements(world_of((50, 50)), ("hay", 40, 40))))
    workers.finish()
    messages = []
    session.failed.connect(messages.append)
    session.selection.select(SelectedObject("hay-1"))
    pointer = Pointer((50, 50), (100, 100), session.camera, session.ground)
    gizmo = Gizmo(GizmoMode.SCALE, (40, 0, 40), ((1, 0, 0), (0, 1, 0), (0, 0, 1)), True)
    drag = TransformDrag(session, pointer, ScaleGesture(pointer, gizmo, Handle(HandleShape.CENTRE, UP)), SnapSteps())
    for character in typed:
        drag.type_text(character)
    drag.end()
    assert (session.island.objects.by_name["hay-1"].scale, len(messages)) == (scale, message_count)
