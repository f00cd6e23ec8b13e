from tests.support.downloads import read_files_fixture  # noqa: F401
