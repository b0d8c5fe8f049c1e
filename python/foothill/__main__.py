import os
import sys

from foothill_command.toolkit import callers_environment

# The command needs a process that has not imported this package.
command = [sys.executable, "-m", "foothill_command", *sys.argv[1:]]
os.execve(sys.executable, command, callers_environment())
