"""Reads from the Go types of kubernetes/api what upstream's OpenAPI file leaves out."""

import re
from dataclasses import dataclass, field

from checkout import Checkout

COMMENT = r"(?P<comment>(?:^[ \t]*//.*\n)*)"
TYPE = re.compile(
    r"(?P<comment>(?:^//.*\n|^\n)*)^type (?P<name>\w+) (?:struct \{\n(?P<body>(?s:.*?))^\}|= (?P<alias>[\w.]+)|\w+)",
    re.MULTILINE,
)
CONSTANT = re.compile(
    COMMENT + r"^(?:const |\t)(?P<name>\w+)[ \t]+(?:(?P<type>\w+)[ \t]*= |= (?P<cast>\w+)\(|= )"
    r'(?:"(?P<value>[^"]*)"|(?:\w+\()?(?P<other>[\w.]+))',
    re.MULTILINE,
)
FIELD = re.compile(
    COMMENT + r'^\t(?:\w+[ \t]+)?(?:\*|\[\]|map\[[\w.]+\])*(?P<type>[\w.]+)[ \t]+`[^`]*json:"(?P<name>[^",]*)',
    re.MULTILINE,
)
IMPORT = re.compile(r'^(?:import|\t) ?(\w+ )?"k8s\.io/api/(\w+)/(\w+)"', re.MULTILINE)


@dataclass
class Field:
    type: str
    comment: str


@dataclass
class Type:
    comment: str = ""
    fields: dict[str, Field] = field(default_factory=dict)
    embedded: list[str] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)


class Types:
    """The types of one release, by their OpenAPI definition names."""

    def __init__(self, checkout: Checkout) -> None:
        self.revision = checkout.revision
        self.by_name: dict[str, Type] = {}
        self.literals: dict[str, str] = {}
        self.same_as: dict[str, str] = {}
        for package, source in checkout.sources(r"\w*types\w*(?<!_generated)(?<!_test)\.go"):
            self.read(package, source)

    def read(self, package: str, source: str) -> None:
        imports = {
            alias.strip() or version: f"io.k8s.api.{group}.{version}"
            for alias, group, version in IMPORT.findall(source)
        }

        def qualified(name: str) -> str:
            alias, _, short = name.rpartition(".")
            return f"{imports.get(alias, alias) or package}.{short}"

        for declared in TYPE.finditer(source):
            entry = self.by_name.setdefault(qualified(declared["name"]), Type())
            entry.comment = declared["comment"]
            if declared["alias"]:
                self.same_as[qualified(declared["name"])] = qualified(declared["alias"])
            for member in FIELD.finditer(declared["body"] or ""):
                if member["name"]:
                    entry.fields[member["name"]] = Field(qualified(member["type"]), member["comment"])
                else:
                    entry.embedded.append(qualified(member["type"]))
        for found in CONSTANT.finditer(source):
            name = qualified(found["name"])
            if found["other"]:
                self.same_as[name] = qualified(found["other"])
            else:
                self.literals[name] = found["value"]
            if (owner := found["type"] or found["cast"]) and "+k8s:enumExclude" not in found["comment"]:
                meaning = prose(found["comment"]).removeprefix(found["name"]).strip()
                self.by_name.setdefault(qualified(owner), Type()).constants[name] = meaning

    def resolve(self, name: str) -> str:
        return self.resolve(self.same_as[name]) if name in self.same_as else name

    def get(self, name: str) -> Type:
        return self.by_name.get(self.resolve(name), Type())

    def fields(self, name: str) -> dict[str, Field]:
        found: dict[str, Field] = {}
        for embedded in self.get(name).embedded:
            found |= self.fields(embedded)
        return found | self.get(name).fields

    def enum(self, name: str) -> dict[str, str]:
        """The values of an enum type with their meanings; empty for any other type."""
        entry = self.get(name)
        if not re.search(r"^// \+(k8s:\S*)?enum$", entry.comment, re.MULTILINE):
            return {}
        meanings: dict[str, str] = {}
        for constant, meaning in entry.constants.items():
            meanings.setdefault(self.literals[self.resolve(constant)], meaning)
        return dict(sorted(meanings.items()))

    def marker(self, name: str, marker: str) -> str | None:
        """The value of a `// +marker=value` line on a type."""
        found = re.search(rf"^// \+{re.escape(marker)}(?:=(.*))?$", self.get(name).comment, re.MULTILINE)
        return (found[1] or "") if found else None


def prose(comment: str) -> str:
    return " ".join(word for line in comment.splitlines() for word in line.strip().removeprefix("//").split())
