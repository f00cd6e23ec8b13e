import json

from tests.support.samples import write_files


def test_stats_count_libraries_in_reachable_code_only(invoke_command, tmp_path):
    files = {
        "ada/sigmoid.py": "from statistics import NormalDist\nimport numpy as np\n"
        "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\ndef compare(z):\n    return NormalDist().cdf(z)\n",
        "bo/sigmoid.py": "import math, numpy\ndef sigmoid(z):\n    return 1 / (1 + numpy.power(math.e, -z))\n",
    }
    write_files(tmp_path / "class", files)
    invoke_command("grade", "ex2", str(tmp_path / "class"))
    assert json.loads(invoke_command("stats", "ex2", "--json").stdout)["libraries"] == {"numpy": 2, "math": 1}
    assert "Libraries used: numpy (2), math (1)" in invoke_command("stats", "ex2").stdout
