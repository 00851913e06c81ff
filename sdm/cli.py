"""The command line: `convert` goes straight to the engine, everything else to Django."""

import os
import sys


def main() -> int:
    # Each branch imports its own half, so that `convert` never pays for Django or needs a data folder.
    if sys.argv[1:2] == ["convert"]:
        from sdm import convert

        status = convert.main(sys.argv[2:])
        sys.stdout.flush()
        os._exit(status)  # every file is closed, and freeing the table piece by piece would only take time

    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sdm.settings")
    execute_from_command_line(sys.argv)
    return 0
