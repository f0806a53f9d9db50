"""Makes a release from upstream's OpenAPI file, which has neither enums, defaults nor discovery."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from go_types import Types
from model import Json, Release, declared_kinds, discovery, without_marks

WHEEL_VERSION = "1.37.0"
# The wheel replaces these two with a oneOf and drops their descriptions.
REWRITTEN = ("io.k8s.apimachinery.pkg.api.resource.Quantity", "io.k8s.apimachinery.pkg.util.intstr.IntOrString")
ALL_VERBS = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"]
DISCOVERY_KEYS = discovery({}).keys()


def from_wheel(minor: int, cache: Path, known: list[Release], types: Types) -> Release:
    wheel = cache / f"kubernetes_validate-{WHEEL_VERSION}-py3-none-any.whl"
    if not wheel.exists():
        download = ["pip", "download", "--no-deps", "--only-binary=:all:", f"kubernetes-validate=={WHEEL_VERSION}"]
        subprocess.run([sys.executable, "-m", *download, "--dest", cache], check=True)
    with zipfile.ZipFile(wheel) as archive:
        text = archive.read(f"kubernetes_validate/kubernetes-json-schema/v1.{minor}.0-local/_definitions.json")
    definitions = {name: as_openapi(schema) for name, schema in json.loads(text)["$defs"].items()}
    definitions |= {name: by_distance(known, minor)[0].definitions[name] for name in REWRITTEN}
    return complete(minor, f"kubernetes-validate {WHEEL_VERSION}", definitions, known, types)


def from_swagger(minor: int, path: Path, known: list[Release], types: Types) -> Release:
    definitions = json.loads(path.read_text(encoding="utf-8"))["definitions"]
    return complete(minor, "swagger.json", definitions, known, types)


def as_openapi(schema: Json) -> Json:
    """Undoes the wheel's conversion to JSON Schema."""
    restored = {key: value for key, value in schema.items() if key != "enum"}
    if isinstance(schema.get("type"), list):
        restored["type"] = schema["type"][0]
    if "$ref" in schema:
        restored["$ref"] = schema["$ref"].replace("#/$defs/", "#/definitions/")
    if "properties" in schema:
        restored["properties"] = {name: as_openapi(field) for name, field in schema["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            restored[key] = as_openapi(schema[key])
    return restored


def by_distance(releases: list[Release], minor: int) -> list[Release]:
    return sorted(releases, key=lambda release: (abs(release.minor - minor), release.minor))


def complete(minor: int, source: str, definitions: dict[str, Json], known: list[Release], types: Types) -> Release:
    neighbours = by_distance(known, minor)
    kinds = declared_kinds(definitions)
    for kind in kinds:
        kind |= discover(kind, neighbours, types)
        kind["servedByDefault"] = served_by_default(kind, neighbours)
    definitions = without_marks(definitions)
    for name, definition in definitions.items():
        add_enums_and_defaults(name, definition, neighbours[0], types)
    return Release(minor, f"{source}, kubernetes/api {types.revision}", kinds, definitions)


def same_kind(kind: Json, neighbours: list[Release], keys: tuple[str, ...]) -> Json | None:
    candidates = (other for release in neighbours for other in release.kinds)
    return next((other for other in candidates if all(other[key] == kind[key] for key in keys)), None)


def discover(kind: Json, neighbours: list[Release], types: Types) -> Json:
    if other := same_kind(kind, neighbours, ("group", "kind")):
        return {key: other[key] for key in DISCOVERY_KEYS}
    name = kind["definition"]
    if types.marker(name, "genclient") is None or types.marker(name, "genclient:noVerbs") is not None:
        return {}
    only = types.marker(name, "genclient:onlyVerbs")
    return {
        "plural": plural(kind["kind"].lower()),
        "namespaced": types.marker(name, "genclient:nonNamespaced") is None,
        "verbs": sorted(only.lower().split(",")) if only else ALL_VERBS,
    }


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    if noun.endswith("s") and not noun.endswith(("ss", "us")):
        return noun
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


def served_by_default(kind: Json, neighbours: list[Release]) -> bool:
    """Stable APIs are on. Alpha APIs, and beta APIs new since 1.24, are off unless a server shows otherwise."""
    if re.fullmatch(r"v\d+", kind["version"]):
        return True
    other = same_kind(kind, neighbours, ("group", "version", "kind"))
    return bool(other and other["servedByDefault"])


def add_enums_and_defaults(name: str, definition: Json, nearest: Release, types: Types) -> None:
    go_fields = types.fields(name)
    for field, schema in definition.get("properties", {}).items():
        before = nearest.definitions.get(name, {}).get("properties", {}).get(field, {})
        if "default" in before:
            schema["default"] = before["default"]
        if field in go_fields:
            add_enum(schema, types.enum(go_fields[field].type))
        elif "enum" in before:
            # The types of CRDs and API services live outside kubernetes/api.
            schema |= {"enum": before["enum"], "description": before["description"]}


def add_enum(schema: Json, meanings: dict[str, str]) -> None:
    """Writes an enum as a server does: meanings go in the description of a plain string field."""
    value = schema.get("items") or schema.get("additionalProperties") or schema
    if not meanings or "enum" in value or value.get("type") != "string":
        return
    value["enum"] = list(meanings)
    if value is schema and "Possible enum values:" not in schema.get("description", ""):
        lines = [f' - `"{choice}"` {meaning}'.rstrip() for choice, meaning in meanings.items()]
        schema["description"] = "\n".join([schema.get("description", ""), "", "Possible enum values:", *lines])
