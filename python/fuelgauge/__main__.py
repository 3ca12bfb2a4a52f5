"""`python -m fuelgauge` is the command, for an installation whose scripts are not on the path."""

import os
import signal
import subprocess
import sys

from . import executable

if __name__ == "__main__":
    command = [str(executable()), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the command too, which decides what it means.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command))
    else:
        os.execv(command[0], command)
