"""Types and small helpers that the other modules share."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

GVK = "x-kubernetes-group-version-kind"


@dataclass
class Release:
    """Everything that is bundled for one Kubernetes minor version."""

    minor: int
    source: str
    kinds: list[Json]
    definitions: dict[str, Json]


def minor(version: str) -> int:
    """34 for "1.34" and for "1.34.3"."""
    return int(version.split(".")[1])


def api_version(kind: Json) -> str:
    return f"{kind['group']}/{kind['version']}".removeprefix("/")


def declared_kinds(definitions: dict[str, Json]) -> list[Json]:
    """The kinds that definitions are marked with, as yet without discovery data."""
    kinds = []
    for name, definition in definitions.items():
        marks = definition.get(GVK, [])
        # DeleteOptions and WatchEvent are marked once for every group version.
        for mark in [mark for mark in marks if len(marks) == 1 or not mark["group"]]:
            identity = {key: mark[key] for key in ("group", "version", "kind")}
            kinds.append(identity | {"definition": name} | discovery({}) | {"servedByDefault": True})
    return sorted(kinds, key=lambda kind: (kind["group"], kind["version"], kind["kind"]))


def discovery(resource: Json) -> Json:
    """The bundled part of a discovery entry."""
    return {
        "plural": resource.get("name", ""),
        "shortNames": resource.get("shortNames", []),
        "categories": resource.get("categories", []),
        "namespaced": resource.get("namespaced", False),
        "verbs": sorted(resource.get("verbs", [])),
    }


def without_marks(definitions: dict[str, Json]) -> dict[str, Json]:
    return {name: {k: v for k, v in definition.items() if k != GVK} for name, definition in definitions.items()}
