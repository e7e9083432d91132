"""Usage: stopwatch.py READING COMMAND... Runs COMMAND, and writes its seconds and peak bytes.

A process's peak memory starts from that of its parent, so the parent must be as small as this.
"""

import os
import sys
import time

reading, *command = sys.argv[1:]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
seconds = time.perf_counter() - start
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
os.write(os.open(reading, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), f"{seconds} {peak}".encode())
if code := os.waitstatus_to_exitcode(status):
    sys.exit(f"exit status {code}")
