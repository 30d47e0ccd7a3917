"""The time and the peak memory of a command."""

import subprocess
import sys
import time


def timed(command: list[str]) -> str:
    """The peak is the command's own, so it is started from a small process."""
    spawn = "import subprocess as s, sys, resource as r; s.run(sys.argv[1:], check=True, "
    spawn += "capture_output=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    began = time.perf_counter()
    peak_kb = int(subprocess.check_output([sys.executable, "-S", "-c", spawn, *command]))
    return f"{time.perf_counter() - began:.1f} s, {peak_kb / 1024:.0f} MB"
