"""The `gridrace` command."""

import signal
import sys

from gridrace._gridrace import run_command


def main() -> int:
    # Python's own handler would never get its turn. A shell that ignores Ctrl-C for a background job has left none.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    name = "gridrace" if __name__ == "__main__" else sys.argv[0]
    # With -P, no file in the user's folder can stand in for a module.
    return run_command([sys.executable, "-P", "-m", "gridrace"], [name, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
