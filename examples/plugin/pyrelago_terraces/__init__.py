"""An example plug-in for hillside villages. It adds a brush, a panel, a check and an exporter."""

from pyrelago.editor.plugins import Area, Check, Exporter, Panel, hookimpl
from pyrelago_terraces.brush import TerraceBrush
from pyrelago_terraces.slopes import find_steep_objects, write_slopes


@hookimpl
def pyrelago_tools():
    """Put the Terrace brush on the toolbar."""
    yield TerraceBrush


@hookimpl
def pyrelago_panels(editor):
    """Dock the Slopes tab on the left."""
    from pyrelago_terraces.panel import SlopesPanel  # here, so that the command line does not load Qt

    yield Panel("slopes", "Slopes", lambda: SlopesPanel(editor), Area.LEFT, icon="mdi6.slope-uphill")


@hookimpl
def pyrelago_checks():
    """Report objects on steep ground, in the Problems tab and in `pyrelago check`."""
    yield Check("steep", for_island=find_steep_objects)


@hookimpl
def pyrelago_exporters():
    """Offer `--target slopes`, and the same in the Export dialog."""
    yield Exporter("slopes", "Slopes", "The slope under each object, as a JSON file for each island.", write_slopes)
