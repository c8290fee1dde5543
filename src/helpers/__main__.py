"""`python -m helpers` is the `eventbook` command."""

import sys

from helpers.cli import main

if __name__ == "__main__":
    sys.exit(main())
