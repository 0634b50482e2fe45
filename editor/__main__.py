"""`python -P -m pyrelago.editor` is the `pyrelago` command, for where scripts are not on the PATH."""

import os
import sys

# Without -P, Python puts the current folder first on the import path, and that may be a world with code in it.
if not sys.flags.safe_path and os.path.isdir(sys.path[0]) and os.path.samefile(sys.path[0], os.curdir):  # noqa: PTH112, PTH121
    del sys.path[0]

from pyrelago.editor.cli import main

main()
