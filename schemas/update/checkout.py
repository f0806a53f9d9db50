"""Reads one release's files from a git clone of kubernetes/api."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path


class Checkout:
    """The release's tag, or the head of a clone that was made between its pre-releases and that tag."""

    def __init__(self, repository: Path, minor: int) -> None:
        self.repository = repository
        tag = f"v0.{minor}.0"
        tags = self.git("tag", "--list", f"{tag}*").split()
        if not tags:
            raise SystemExit(f"{repository} has no tag for 1.{minor}; fetch its tags")
        self.revision = tag if tag in tags else self.git("rev-parse", "--short=12", "HEAD").strip()

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", "-C", self.repository, *arguments], encoding="utf-8")

    def sources(self, file_pattern: str) -> Iterator[tuple[str, str]]:
        """The text of each matching file of an API package, after the package's prefix in OpenAPI names."""
        for path in self.git("ls-tree", "-r", "--name-only", self.revision).splitlines():
            if found := re.fullmatch(rf"(\w+)/(v\w+)/{file_pattern}", path):
                yield f"io.k8s.api.{found[1]}.{found[2]}", self.git("show", f"{self.revision}:{path}")
