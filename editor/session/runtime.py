"""Settings of the interpreter that a program which draws frames wants, and a library must not make."""

import gc
import sys

_SWITCH_INTERVAL_S = 0.0002


def favour_the_main_thread() -> None:
    """Call it once the imports are done.

    Every GL call lets go of the GIL, and by default a worker that takes it may keep it for 5 ms. And a full garbage
    collection would walk every imported class and function, which takes several frames' time.
    """
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    gc.freeze()
