"""The dialog that moves, turns and scales the selection by typed amounts."""

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.editor.features.selection.state import GizmoState, Pivot
from pyrelago.world.core.limits import MAX_SCALE, MIN_SCALE
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.objects.transform import Transform


class TransformAmounts(Record):
    """The amounts of a typed transform."""

    east_m: float = quantity(0.0, "East", -70_000, 70_000, "m", help="How far it moves east; below 0, west")
    south_m: float = quantity(0.0, "South", -70_000, 70_000, "m", help="How far it moves south; below 0, north")
    up_m: float = quantity(0.0, "Up", -110, 110, "m", help="How far it is lifted")
    turn_deg: float = quantity(0.0, "Turn", -359.9, 359.9, "°", help="Clockwise, about the pivot", decimals=1)
    scale: float = quantity(1.0, "Scale", MIN_SCALE, MAX_SCALE, "×", help="About the pivot")


def ask_for_transform(editor: Editor) -> None:
    """Ask for the amounts, and transform the selection by them as one undo step."""
    selected = editor.session.selected_items
    state = editor.session.extension(GizmoState)
    dialog = FormDialog(
        editor.window, f"Transform {selected.noun}", "Apply", "It is scaled and turned first, and then moved."
    )
    boxes = {}
    for name, declared in TransformAmounts.quantities().items():
        boxes[name] = NumberBox(declared, TransformAmounts.model_fields[name].default)
        dialog.fields.addRow(declared.title, boxes[name])

    def submit() -> None:
        about = None if state.pivot is Pivot.EACH else state.pivot_position()
        amounts = {name: box.value() for name, box in boxes.items()}
        selected.transform(f"Transform {selected.noun}", Transform.create(**amounts, about=about))

    dialog.ask(submit)
