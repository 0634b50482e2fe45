"""`python -m pyrelago.editor` is the `pyrelago` command, for where scripts are not on the PATH."""

from pyrelago.editor.cli import main

main()
