"""What the Dockerfile copies from a clone."""

import configparser

from grader.common.paths import PACKAGE_DIRECTORY

CHECKOUT = PACKAGE_DIRECTORY.parent


def test_image_receives_the_package_sources_and_nothing_else():
    setup = configparser.ConfigParser()
    setup.read(CHECKOUT / "setup.cfg")
    package_directories = {line.split()[-1] for line in setup["options"]["package_dir"].strip().splitlines()}
    expected_paths = package_directories | {"README.md", "pyproject.toml", "setup.cfg"}

    instructions = [line.split() for line in (CHECKOUT / "Dockerfile").read_text().splitlines()]
    assert {*words[1:-1] for words in instructions if words[:1] in (["COPY"], ["ADD"])} == expected_paths
    patterns = (CHECKOUT / ".dockerignore").read_text().splitlines()
    assert "*" in patterns
    assert {pattern[1:] for pattern in patterns if pattern.startswith("!")} == expected_paths
