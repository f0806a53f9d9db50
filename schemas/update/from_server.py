"""Makes a release from what a real API server publishes."""

from pathlib import Path

import servers
from model import Json, Release, api_version, declared_kinds, discovery, minor, without_marks


def build(version: str, cache: Path) -> Release:
    recording = servers.record(version, cache)
    kinds = declared_kinds(recording["v2"])
    for kind in kinds:
        kind |= discovery(find_resource(recording["resources"], kind))
        kind["servedByDefault"] = is_served(recording["defaultResources"], recording["resources"], kind)
    definitions = without_marks(recording["v2"])
    copy_defaults(recording["v3"], definitions)
    drop_repeated_choices(definitions)
    return Release(minor(version), f"kube-apiserver {version}", kinds, definitions)


def find_resource(resources: dict[str, list[Json]], kind: Json) -> Json:
    listed = resources.get(api_version(kind), [])
    return next((entry for entry in listed if entry["kind"] == kind["kind"] and "/" not in entry["name"]), {})


def is_served(default: dict[str, list[Json]], everything: dict[str, list[Json]], kind: Json) -> bool:
    """Whether a default server takes the kind: as a resource, as a list of one or as a subresource."""
    wanted = {(api_version(kind), name) for name in (kind["kind"], kind["kind"].removesuffix("List"))}
    if wanted & served_kinds(everything):
        return bool(wanted & served_kinds(default))
    return "alpha" not in kind["version"]


def served_kinds(resources: dict[str, list[Json]]) -> set[tuple[str, str]]:
    return {
        (api_version({"group": ""} | entry) if "version" in entry else listed_under, entry["kind"])
        for listed_under, entries in resources.items()
        for entry in entries
    }


def copy_defaults(v3: dict[str, Json], definitions: dict[str, Json]) -> None:
    for name, definition in definitions.items():
        for field, schema in definition.get("properties", {}).items():
            # The generator gives every field that is not a pointer its Go zero value as a default.
            if default := v3.get(name, {}).get("properties", {}).get(field, {}).get("default"):
                schema["default"] = default


def drop_repeated_choices(definitions: dict[str, Json]) -> None:
    """Some servers list a value once for each Go constant that has it."""
    for definition in definitions.values():
        for schema in definition.get("properties", {}).values():
            if len(set(schema.get("enum", []))) < len(schema.get("enum", [])):
                schema["enum"] = sorted(set(schema["enum"]))
                text, heading, choices = schema["description"].partition("Possible enum values:\n")
                longest = {line.split("`")[1]: line for line in sorted(choices.splitlines(), key=len)}
                schema["description"] = text + heading + "\n".join(sorted(longest.values()))
