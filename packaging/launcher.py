"""What both executables of the standalone build run."""

import sys

from runbox_desktop.__main__ import main

if __name__ == "__main__":
    sys.exit(main())
