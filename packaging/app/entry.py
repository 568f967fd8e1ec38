"""Where the self-contained application starts."""

import multiprocessing
import os
import sys

from platformdirs import user_cache_path

from msim_gui.cli.main import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    # The application's own folder may be read-only, or signed.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("msim", appauthor=False)))
    sys.exit(main())
