"""The `pyrelago` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import io
import sys
from contextlib import suppress

from pyrelago.editor.cli import (
    checking,
    diffing,
    editing,
    exchange,
    exporting,
    fires,
    merging,
    pictures,
    profiling,
    risk,
    worlds,
)
from pyrelago.editor.cli.terminal import new_app, warn

app = new_app()
app.callback(invoke_without_command=True)(editing.start)
app.command("open")(editing.open_editor)
app.command("new")(worlds.new)
app.command("import")(exchange.import_)
app.command("extract")(exchange.extract)
app.command("info")(worlds.info)
app.command("burn")(fires.burn)
app.command("risk")(risk.risk)
app.command("check")(checking.check)
app.command("merge")(merging.merge)
app.command(merging.DRIVER_COMMAND, hidden=True)(merging.merge_file)
app.command("diff")(diffing.diff)
app.command("probe")(fires.probe)
app.command("render")(pictures.render)
app.command("export")(exporting.export)
app.command("profile")(profiling.profile)


def main() -> None:
    """Run the command line. Bad input is one line on standard error, and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a designer's names may not fit the console's encoding
    try:
        try:
            app(prog_name="pyrelago")
        finally:
            _warn_of_disabled_plugins(sys.exception())
            sys.stdout.flush()
    except OSError as error:  # every file has an error of its own, so most likely it is the redirected output
        with suppress(OSError):
            sys.stdout.close()
        _fail(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.")
    except Exception as error:
        from pyrelago.world.core.errors import InputError

        if not isinstance(error, InputError):
            raise
        _fail(str(error))


def _warn_of_disabled_plugins(error: BaseException | None) -> None:
    """Say which plug-ins are disabled, if the command used plug-ins, unless its own error says so."""
    registry = sys.modules.get("pyrelago.editor.registry.registry")
    if registry and registry.plugin_registry.cache_info().currsize:
        for message in registry.plugin_registry().errors:
            if message not in str(error):
                warn(message)


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(2)
