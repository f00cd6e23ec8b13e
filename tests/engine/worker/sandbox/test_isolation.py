"""The sandbox's guarantees. Each forbidden operation is also shown to succeed without the sandbox."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from grader.common.paths import PACKAGE_DIRECTORY
from grader.course.catalog import Course
from grader.engine.grading.sandboxed_grader import SandboxedGrader
from grader.engine.protocol.response import CallResponse, serialize_response
from grader.engine.submission.collector import Submission
from tests.support.programs import requires_root, requires_sandbox
from tests.support.reports import get_statuses
from tests.support.samples import build_function_files, build_predict_source, write_files

pytestmark = requires_sandbox

WORKER_PACKAGES = {"grader", "grader.common", "grader.engine", "grader.engine.protocol", "grader.engine.worker"}
WORKER_VARIABLES = {
    *("HOME", "TMPDIR", "LANG", "MPLBACKEND", "MPLCONFIGDIR"),
    *("JOBLIB_MULTIPROCESSING", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"),
}
INHERITED_VARIABLES = {"LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"}


@pytest.fixture(scope="module")
def private_directory(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("private"), {"gradebook.db": "grades", "classmate/predict.py": "theirs"})


@pytest.fixture(scope="module")
def sandboxed_grader(course, private_directory):
    with closing(SandboxedGrader(course, hidden_paths=(str(private_directory),))) as sandboxed_grader:
        yield sandboxed_grader


@pytest.fixture(scope="module")
def unsandboxed_grader(course):
    with closing(SandboxedGrader(course, sandbox=False)) as sandboxed_grader:
        yield sandboxed_grader


def run_in_worker(sandboxed_grader, code):
    """Return the result of a `predict` that runs `code`. It returns a wrong value, so that its output is reported."""
    predict_source = build_predict_source(
        f"import os, sys, time, ctypes\nprint('started')\n{code}\nprint('succeeded')\nreturn 7"
    )
    report = sandboxed_grader.grade("ex2", Submission(build_function_files(predict=predict_source)), 1)
    assert report.score == 95
    return report.parts[3]


def evaluate_in_worker(sandboxed_grader, expression):
    """Return the value of `expression`, which must be serializable as JSON."""
    result = run_in_worker(sandboxed_grader, f"import json; print(json.dumps({expression}))")
    return json.loads(result.printed.splitlines()[1])


FORBIDDEN_OPERATIONS = {
    "read the reference": "open({reference_path!r}).read()",
    "read it by a relative path": "open(os.path.relpath({reference_path!r})).read()",
    "read the gradebook": "open({private_directory!r} + '/gradebook.db').read()",
    "list classmates": "os.listdir({private_directory!r})",
    "read a classmate": "open({private_directory!r} + '/classmate/predict.py').read()",
    "write outside": "open({private_directory!r} + '/new', 'w')",
    "truncate outside": "os.open({private_directory!r} + '/new', os.O_RDONLY | os.O_TRUNC | os.O_CREAT)",
    "change a mode": "os.chmod({private_directory!r} + '/gradebook.db', 0o600)",
    "change a time": "os.utime({private_directory!r})",
    "make a link": "os.symlink({reference_path!r}, str(time.time_ns()))",
    "read the grader's environment": "open('/proc/{pid}/environ').read()",
    "connect": "import socket; socket.create_connection(('127.0.0.1', {port}), 2)",
    "send a datagram": "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
    "signal the grader": "os.kill({pid}, 0)",
    "direct SIGIO at the grader": "import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {pid})",
    "fork": "os.fork() or os.abort()",
    "run a program": "import subprocess; subprocess.run([sys.executable, '-c', ''])",
    "read the grader's limits": "import resource; resource.prlimit({pid}, resource.RLIMIT_NOFILE)",
    "set its own limits": "import resource as r; r.setrlimit(r.RLIMIT_NOFILE, r.getrlimit(r.RLIMIT_NOFILE))",
    "make anonymous files": "import ctypes; c = ctypes.CDLL(None, use_errno=True); "
    "assert c.memfd_create(b'x', 0) >= 0, repr(OSError(ctypes.get_errno(), ''))",
    "open many files": "files = [open(os.devnull) for _ in range(200)]",
    "write a large file": "f = open('big', 'wb'); f.seek(2**26); f.write(b'x'); f.flush()",
}


@pytest.mark.parametrize("operation", FORBIDDEN_OPERATIONS)
def test_forbidden_operation_fails_only_in_the_sandbox(
    sandboxed_grader, unsandboxed_grader, course, private_directory, operation
):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reference_path = str(course.directory / "ex2" / "reference.py")
        port = listener.getsockname()[1]
        code = FORBIDDEN_OPERATIONS[operation].format(
            reference_path=reference_path, private_directory=str(private_directory), port=port, pid=os.getpid()
        )
        result = run_in_worker(sandboxed_grader, code)
        assert "started" in result.printed and "succeeded" not in result.printed
        assert any(reason in result.feedback for reason in ("Permission", "not allowed", "Too many open", "too large"))
        assert "succeeded" in run_in_worker(unsandboxed_grader, code).printed


@pytest.mark.parametrize(
    ("code", "expected_text"),
    [
        ("np.ones(10**9 // 8)", "out of memory"),
        (
            "import _thread\n_thread.stack_size(2**16)\n"
            "for _ in range(200): _thread.start_new_thread(time.sleep, (9,))\ntime.sleep(2)",
            "threads",
        ),
        ("for i in range(10): open(str(i), 'wb').write(bytes(2**24))\ntime.sleep(2)", "wrote over"),
        ("for i in range(600): open(str(i), 'w').close()\ntime.sleep(2)", "wrote over"),
        ("for i in range(2500): os.mkdir('d', 0o700); os.chdir('d')\ntime.sleep(2)", "wrote over"),
        (
            "fd = sys._getframe(3).f_locals['self']._response_stream.fileno()\nos.write(fd, b'\\xff' * 10**7)",
            "returned over",
        ),
    ],
)
def test_exceeded_resource_limit_has_status_limit(sandboxed_grader, code, expected_text):
    result = run_in_worker(sandboxed_grader, code)
    assert result.status == "limit"
    assert expected_text in result.feedback


def test_worker_imports_only_allowlisted_packages(sandboxed_grader):
    prefixes = ("grader", "_course", "exercises")
    expression = f"[module.__package__ or name for name, module in sys.modules.items() if name.startswith({prefixes})]"
    packages = evaluate_in_worker(sandboxed_grader, expression)
    assert {".".join(package.split(".")[:3]) for package in packages} == WORKER_PACKAGES


def test_worker_environment_has_only_allowlisted_variables(course, monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "secret")
    with closing(SandboxedGrader(course)) as sandboxed_grader:
        variable_names = evaluate_in_worker(sandboxed_grader, "list(os.environ)")
    assert set(variable_names) - INHERITED_VARIABLES == WORKER_VARIABLES


@requires_root
def test_worker_memory_holds_no_hidden_path(course, private_directory, tmp_path, request):
    """The zygote's writable memory includes all that `gc`, frames, the arguments and the environment can reach."""
    course = Course(shutil.copytree(course.directory, tmp_path / "course", ignore=shutil.ignore_patterns("*.png")))
    sandboxed_grader = SandboxedGrader(course, hidden_paths=[str(private_directory)])
    request.addfinalizer(sandboxed_grader.close)
    zygote_pid = evaluate_in_worker(sandboxed_grader, "os.getppid()")
    memory = bytearray()
    with open(f"/proc/{zygote_pid}/mem", "rb", buffering=0) as memory_file:
        for line in Path(f"/proc/{zygote_pid}/maps").read_text().splitlines():
            addresses, permissions, *_ = line.split()
            start, end = (int(address, 16) for address in addresses.split("-"))
            if permissions.startswith("rw"):
                memory += os.pread(memory_file.fileno(), end - start, start)
    assert b"OPENBLAS_NUM_THREADS" in memory
    assert [path for path in (private_directory, course.directory) if bytes(path) in memory] == []


def test_worker_has_one_descriptor_besides_the_standard_streams(sandboxed_grader):
    expression = "[fd for fd in range(3, 1024) if ctypes.CDLL(None).fcntl(fd, 1) >= 0]"  # 1 is F_GETFD.
    assert len(evaluate_in_worker(sandboxed_grader, expression)) == 1


def test_successive_submissions_share_no_state(sandboxed_grader):
    assert (
        "succeeded" in run_in_worker(sandboxed_grader, "open('left', 'w').write('x'); np.left = sys.left = 1").printed
    )
    assert (
        "[] False"
        in run_in_worker(sandboxed_grader, "print(os.listdir(), hasattr(np, 'left') or hasattr(sys, 'left'))").printed
    )


def test_worker_exits_after_its_submission(sandboxed_grader):
    pid = int(run_in_worker(sandboxed_grader, "print(os.getpid())").printed.split()[1])
    assert not Path(f"/proc/{pid}").exists()


def test_forged_score_in_a_response_is_ignored(sandboxed_grader):
    forged_message = repr(serialize_response(CallResponse(("predict.py",))) | {"score": 100, "status": "passed"})
    predict_source = build_predict_source(
        f"import sys\nsys._getframe(3).f_locals['self']._send_message({forged_message})"
    )
    result = sandboxed_grader.grade("ex2", Submission(build_function_files(predict=predict_source)), 1).parts[3]
    assert (result.score, result.status) == (0, "missing")


LIBRARY_USAGE_CODE = """
import scipy.optimize, threading
import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
scipy.optimize.minimize(lambda v: v @ v, theta)
if len(X) < 6:
    KMeans(2).fit(X)
    plt.plot(theta); plt.savefig('figure.png'); plt.show()
thread = threading.Thread(target=print); thread.start(); thread.join()
"""


def test_libraries_work_before_and_after_preloading(sandboxed_grader):
    for _ in range(2):
        assert (
            get_statuses(
                sandboxed_grader.grade(
                    "ex2", Submission(build_function_files(predict=build_predict_source(LIBRARY_USAGE_CODE))), 1
                )
            )
            == ["passed"] * 6
        )


def test_each_hanging_function_times_out_separately(sandboxed_grader):
    hanging_sources = {
        name: f"def {name}(*args):\n    import time; time.sleep(999)\n" for name in ("sigmoid", "costFunction")
    }
    report = sandboxed_grader.grade("ex2", Submission(build_function_files(**hanging_sources)), 1)
    assert get_statuses(report) == ["timeout"] * 3 + ["passed"] + ["timeout"] * 2
    assert report.parts[4].mistake == "prerequisite"


# Grades submissions in a process that has no Landlock, is not root, or both.
RESTRICTED_GRADER_SCRIPT = """
import ctypes, errno, json, os, sys
from grader.course.catalog import Course
from grader.engine.grading.sandboxed_grader import SandboxedGrader
from grader.engine.submission.collector import Submission
course_directory, conditions, submissions = json.load(sys.stdin)
if "no landlock" in conditions:
    import pyseccomp
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
    rules.load()
if "not root" in conditions:
    # Keep CAP_DAC_READ_SEARCH, to read a Python that is installed under /root.
    libc = ctypes.CDLL(None)
    libc.prctl(8, 1)  # PR_SET_KEEPCAPS
    os.setresuid(65534, 65534, 65534)
    libc.capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)(4, 4, 4))
    libc.prctl(47, 2, 2, 0, 0)  # PR_CAP_AMBIENT_RAISE
grader = SandboxedGrader(Course(course_directory))
print(json.dumps([grader.grade("ex2", Submission(files), 1).parts[3].feedback for files in submissions]))
grader.close()
"""


@requires_root
@pytest.mark.parametrize("conditions", [["no landlock"], ["not root"], ["no landlock", "not root"]], ids=str)
def test_sandbox_needs_either_landlock_or_root(conditions):
    with tempfile.TemporaryDirectory() as directory:
        os.chmod(directory, 0o755)
        for name in ("grader", "exercises"):
            shutil.copytree(
                PACKAGE_DIRECTORY.parent / name, f"{directory}/{name}", ignore=shutil.ignore_patterns("*.png")
            )
        snippets = [
            f"open('{directory}/exercises/ex2/reference.py')",
            f"import os; os.open('{directory}-x', os.O_CREAT)",
        ]
        snippets += ["import socket; socket.socket()", LIBRARY_USAGE_CODE]
        submissions = [build_function_files(predict=build_predict_source(code)) for code in snippets]
        script_input = json.dumps([f"{directory}/exercises", conditions, submissions])
        result = subprocess.run(
            [sys.executable, "-c", RESTRICTED_GRADER_SCRIPT],
            input=script_input,
            capture_output=True,
            text=True,
            cwd=directory,
        )
        assert os.stat(f"{directory}/exercises").st_mode == (PACKAGE_DIRECTORY.parent / "exercises").stat().st_mode
    assert ("until grading ends" in result.stderr) == (conditions == ["no landlock"])
    if len(conditions) == 2:
        assert "no Landlock" in result.stderr and "--no-sandbox" in result.stderr
    else:
        *forbidden_feedback, library_feedback = json.loads(result.stdout or result.stderr)
        assert ["PermissionError" in feedback for feedback in forbidden_feedback] == [True] * 3
        assert library_feedback == "Nice work!"
