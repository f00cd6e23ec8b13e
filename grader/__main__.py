"""The entry point of `python -m grader`."""

import os

from grader.bootstrap import remove_from_import_path, require_supported_python

if __name__ == "__main__":
    require_supported_python()
    remove_from_import_path(os.getcwd())
    from grader.cli import main

    main()
