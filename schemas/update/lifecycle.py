"""Writes lifecycle.tsv: when upstream introduced, deprecated and removed each kind."""

import re
from pathlib import Path

from checkout import Checkout
from model import Release, api_version

COLUMNS = ("Introduced", "Deprecated", "Removed")
FUNCTION = re.compile(r"^func \(in \*(\w+)\) APILifecycle(\w+)\(\).*\n\treturn (\d+), (\d+)", re.MULTILINE)
# This tag still declares every beta API of the earlier bundled releases.
FIRST_MINOR = 25

# What is declared outside kubernetes/api, or only in prose.
ELSEWHERE = {
    ("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"): ("1.7", "1.16", "1.22"),
    ("apiextensions.k8s.io/v1", "CustomResourceDefinition"): ("1.16", "", ""),
    ("apiregistration.k8s.io/v1beta1", "APIService"): ("1.7", "1.19", "1.22"),
    ("apiregistration.k8s.io/v1", "APIService"): ("1.10", "", ""),
    ("v1", "ComponentStatus"): ("1.0", "1.19", ""),
    ("v1", "Endpoints"): ("1.0", "1.33", ""),
}


def table(releases: list[Release], repository: Path) -> str:
    declared: dict[str, dict[str, str]] = {}
    for release in releases:
        if release.minor >= FIRST_MINOR:
            declared |= read(Checkout(repository, release.minor))
    rows = {
        (api_version(kind), kind["kind"]): tuple(declared[kind["definition"]].get(column, "") for column in COLUMNS)
        for release in releases
        for kind in release.kinds
        if kind["definition"] in declared and not kind["kind"].endswith("List")
    }
    lines = [("apiVersion", "kind", *map(str.lower, COLUMNS))]
    lines += [(*key, *row) for key, row in sorted((rows | ELSEWHERE).items())]
    return "".join("\t".join(cell or "-" for cell in line) + "\n" for line in lines)


def read(checkout: Checkout) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for package, source in checkout.sources(r"zz_generated\.prerelease-lifecycle\.go"):
        for name, column, major, minor in FUNCTION.findall(source):
            found.setdefault(f"{package}.{name}", {})[column] = f"{major}.{minor}"
    return found
