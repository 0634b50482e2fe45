"""A panel that levels the ground under every object on a steep slope."""

from PySide6.QtWidgets import QLabel, QPushButton, QVBoxLayout, QWidget

from pyrelago.world import settle_object
from pyrelago_terraces.slopes import STEEP_DEG, slope_deg


class SlopesPanel(QWidget):
    """Counts the island's objects, and has a button that levels under the steep ones."""

    def __init__(self, editor):
        super().__init__()
        self.editor = editor
        self.count = QLabel()
        self.button = QPushButton(f"Level all over {STEEP_DEG}°")
        self.button.clicked.connect(self.level)
        layout = QVBoxLayout(self)
        layout.addWidget(self.count)
        layout.addWidget(self.button)
        layout.addStretch()
        editor.session.world_changed.connect(self.refresh)
        self.refresh()

    def refresh(self):
        """Count the objects again."""
        self.count.setText(f"Objects on this island: {len(self.editor.island.objects.placements)}")

    def level(self):
        """Level on a worker, as one undo step."""
        island_name = self.editor.island.name

        def change(world, progress):
            island = world.island(island_name)
            for number, placement in enumerate(island.objects.placements):
                progress("Levelling", number / len(island.objects.placements))
                if slope_deg(island, placement) > STEEP_DEG:
                    world = settle_object(world, placement.name, island=island_name)
            return world

        self.editor.edit("Level steep objects", change)
