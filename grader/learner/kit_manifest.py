"""A kit's `kit.json`: the checksum of each file as it was released, by which an update recognizes an edit."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from grader.errors import GraderError

MANIFEST_FILENAME = "kit.json"
_FORMAT_VERSION = 1


class KitManifest(NamedTuple):
    kit_id: str  # Equal for two kits with the same files.
    has_notebooks: bool
    checksums: dict[str, str]  # By relative POSIX path.

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], *, has_notebooks: bool) -> Self:
        checksums = {path: compute_checksum(files[path]) for path in sorted(files)}
        return cls(compute_checksum(json.dumps(checksums).encode()), has_notebooks, checksums)

    @classmethod
    def from_json(cls, contents: bytes) -> Self:
        """Raise ValueError if `contents` is not a manifest."""
        match json.loads(contents):
            case {"id": str(kit_id), "notebooks": bool(has_notebooks), "files": dict(checksums)} if kit_id.isalnum():
                return cls(kit_id, has_notebooks, checksums)
        raise ValueError(f"{MANIFEST_FILENAME} has unexpected fields")

    def to_json(self) -> bytes:
        fields = {"id": self.kit_id, "notebooks": self.has_notebooks, "files": self.checksums}
        return json.dumps({"version": _FORMAT_VERSION, **fields}, indent=1).encode()


def compute_checksum(contents: bytes) -> str:
    """Line endings are normalized, because Git on Windows converts them in a file that nobody edited."""
    return hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest()[:32]


def read_manifest(kit_directory: Path) -> KitManifest:
    path = kit_directory / MANIFEST_FILENAME
    try:
        return KitManifest.from_json(path.read_bytes())
    except FileNotFoundError, ValueError:
        raise GraderError(
            f"{path} is missing or corrupt, so an update cannot tell which files you edited. "
            "Download the kit from the class pages, and copy your solutions into it."
        ) from None
