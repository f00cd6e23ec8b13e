"""`python submit.py --update`."""

import sys
from pathlib import Path

import click

from grader.bootstrap import install_requirements
from grader.errors import GraderError
from grader.learner.kit_update import UpdateResult, apply_update
from grader.learner.server_address import read_server_address
lazy from grader.learner.server_queries import download_kit


def update_kit(kit_directory: Path) -> None:
    address = read_server_address(kit_directory)
    if address is None:
        raise GraderError(f"{kit_directory} is not a class kit with a server, so there is nothing to update it from.")
    archive_bytes = download_kit(address, kit_directory)
    result = UpdateResult() if archive_bytes is None else apply_update(kit_directory, archive_bytes)
    click.echo("\n".join(result.format_lines()))
    if result.has_new_requirements:
        sys.exit(install_requirements(str(kit_directory)))
