"""The file in which a token is stored."""

import stat
import sys

import pytest

from grader.learner.credentials import CredentialStore, SecretKind, StoredSecret


@pytest.fixture
def token_store(monkeypatch, tmp_path):
    for variable_name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(variable_name, str(tmp_path))
    token_store = CredentialStore("https://grader.example.org", SecretKind.TOKEN)
    token_store.save_secret(StoredSecret("ada@example.org", "first-token"))
    return token_store


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_saving_makes_a_readable_file_private_again(token_store):
    token_store.path.chmod(0o644)

    token_store.save_secret(StoredSecret("ada@example.org", "second-token"))

    assert stat.S_IMODE(token_store.path.stat().st_mode) == 0o600
    assert token_store.load_secret() == ("ada@example.org", "second-token")


@pytest.mark.parametrize("document", ["{", "[]", '{"for": "ada@example.org"}'])
def test_corrupt_file_is_treated_as_missing(token_store, document):
    token_store.path.write_text(document)

    assert token_store.load_secret() is None
