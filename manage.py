#!/usr/bin/env python
"""SDM's command line in a checkout. Installed, the same program is `sdm`."""

import sys

from sdm.cli import main

if __name__ == "__main__":
    sys.exit(main())
