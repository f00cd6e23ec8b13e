"""Fixtures for tests that need PostgreSQL."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
lazy import psycopg

from tests.support.programs import require_program


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def postgres_server_url():
    """The URL, without a database name, of a PostgreSQL server on loopback."""
    debian_paths = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    bin_directory = require_program("PostgreSQL", *debian_paths, "initdb").parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as directory:
        if user:
            shutil.chown(directory, user)

        def run_program(name, *arguments):
            command = [bin_directory / name, "-D", f"{directory}/data", *arguments]
            subprocess.run(command, check=True, cwd=directory, stdout=subprocess.DEVNULL, user=user)

        run_program("initdb", "-U", "grader", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        port = find_free_port()
        server_options = f"-F -h 127.0.0.1 -p {port} -k {directory}"
        run_program("pg_ctl", "-w", "-l", f"{directory}/log", "-o", server_options, "start")
        yield f"postgresql://grader@127.0.0.1:{port}"
        run_program("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def postgres_url(postgres_server_url):
    """The URL of a new, empty database."""
    database_name = f"class_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres_server_url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {database_name}")
    return f"{postgres_server_url}/{database_name}"
