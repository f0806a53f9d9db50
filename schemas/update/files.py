"""Reads and writes kubernetes/*.json, where each release holds what changed since the one before."""

import json
from pathlib import Path

from model import Json, Release, minor


def read_all(folder: Path) -> list[Release]:
    releases: list[Release] = []
    definitions: dict[str, Json] = {}
    for path in sorted(folder.glob("*.json"), key=lambda path: minor(path.stem)):
        stored = json.loads(path.read_text(encoding="utf-8"))
        kept = {name: definition for name, definition in definitions.items() if name not in stored["removed"]}
        definitions = kept | stored["definitions"]
        releases.append(Release(minor(stored["release"]), stored["source"], stored["kinds"], definitions))
    return releases


def write_all(releases: list[Release], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    previous: dict[str, Json] = {}
    for release in releases:
        (folder / f"1.{release.minor}.json").write_text(render(release, previous), encoding="utf-8")
        previous = release.definitions


def render(release: Release, previous: dict[str, Json]) -> str:
    kinds = [json.dumps(kind) for kind in release.kinds]
    removed = [json.dumps(name) for name in sorted(previous.keys() - release.definitions.keys())]
    changed = [
        f"{json.dumps(name)}: {json.dumps(definition, sort_keys=True, ensure_ascii=False, separators=(',', ':'))}"
        for name, definition in sorted(release.definitions.items())
        if previous.get(name) != definition
    ]
    return (
        f'{{"release": "1.{release.minor}", "source": {json.dumps(release.source)},\n'
        f'"kinds": [{one_per_line(kinds)}],\n'
        f'"removed": [{one_per_line(removed)}],\n'
        f'"definitions": {{{one_per_line(changed)}}}}}\n'
    )


def one_per_line(items: list[str]) -> str:
    return "\n" + ",\n".join(items) + "\n" if items else ""
