"""`/health` of a real server whose disk fills."""

import resource
import secrets
import sys

import pytest

from benchmarks.serving import ServerProcess, create_http_session, enroll_students
from tests.support.outages import wait_until


@pytest.mark.skipif(sys.platform != "linux", reason="prlimit needs Linux")
def test_health_fails_while_files_cannot_grow_and_then_recovers(tmp_path, correct_files):
    [credentials] = enroll_students(tmp_path / "gradebook.db", 1)
    large_files = correct_files | {"sigmoid.py": f"{correct_files['sigmoid.py']}\n# {secrets.token_hex(200_000)}"}
    with ServerProcess(tmp_path, "--jobs", 1) as server, create_http_session() as session:
        original_limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (200_000, original_limits[1]))
        assert server.submit(credentials, large_files).status_code == 503
        error_count = server.log.count("Grading is paused")
        wait_until(lambda: server.log.count("Grading is paused") > error_count)
        response = session.get(f"{server.url}/health")
        assert (response.status_code, response.json()["error"]) == (503, "unavailable")
        assert "gradebook.db" not in response.text

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, original_limits)

        wait_until(lambda: session.get(f"{server.url}/health").ok)
        assert server.submit(credentials, large_files).json()["report"]["score"] == 100
