"""Checks `kubescry migrate` on old/*.yaml against real API servers and kubectl-convert. See docs/migrate.md."""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent.parent / "schemas" / "update"))

import servers

CACHE = Path.home() / ".cache" / "kubescry-schemas"
OLD_SERVERS = ("1.17.5", "1.21.2", "1.25.3", "1.31.4", "1.33.4")
NEW_SERVER = "1.34.3"

# Where the migration departs from a plain conversion on purpose, by kind and the end of the path.
INTENDED = {
    ("CertificateSigningRequest", "signerName"): "v1 refuses legacy-unknown",
    ("CertificateSigningRequest", "usages"): "v1 refuses repeats",
    ("CustomResourceDefinition", "schema"): "v1 needs a structural schema",
    ("CustomResourceDefinition", "preserveUnknownFields"): "v1 says so in the schema",
    ("Deployment", "selector"): "a flat selector is older than the conversion",
    ("EndpointSlice", "deprecatedTopology"): "v1 ignores it on writing",
    ("EndpointSlice", "nodeName"): "the migration guide has it replace the hostname label",
    ("Event", "deprecatedCount"): "v1 refuses it",
    ("HorizontalPodAutoscaler", "scaleTargetRef.apiVersion"): "the target has moved too",
    ("PodDisruptionBudget", "selector"): "no selector, rather than one that matches nothing",
    ("ValidatingWebhookConfiguration", "sideEffects"): "v1 refuses Unknown and Some",
    ("ValidatingWebhookConfiguration", "name"): "v1 refuses repeats",
}
# What the server changes in its answer, which shows when it has answered for only one side.
ANSWERED = {
    *(("CertificateSigningRequest", f"spec.{key}") for key in ("groups", "uid", "username")),
    ("SelfSubjectRulesReview", "spec.namespace"),
}


@dataclass
class Case:
    old: str
    new: str
    accepted: bool = False

    def __str__(self) -> str:
        return f"{header(self.old, 'apiVersion')} {header(self.old, 'kind')}"


def header(manifest: str, key: str) -> str:
    return str(re.findall(rf'^{key}: "?([^"\s]+)', manifest, re.MULTILINE)[0])


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


def client_program(name: str) -> str:
    return str(servers.install(f"kubernetes-client={NEW_SERVER}", name, CACHE))


def kubectl(server: servers.Client, arguments: list[str], manifest: str = "") -> subprocess.CompletedProcess[str]:
    connection = [
        "--kubeconfig=/dev/null",
        f"--server=https://127.0.0.1:{server.port}",
        f"--token={server.token}",
        f"--certificate-authority={server.certificate}",
        f"--cache-dir={server.certificate.parent}",
    ]
    return run([client_program("kubectl"), *connection, arguments[0], "--output=json", *arguments[1:]], manifest)


def create(server: servers.Client, manifest: str, *flags: str) -> subprocess.CompletedProcess[str]:
    return kubectl(server, ["create", "--filename=-", *flags], manifest)


def meaning(printed: str) -> dict[str, Any]:
    parsed = json.loads(printed)
    stored = parsed["items"][0] if parsed["kind"] == "List" else parsed
    return dict(stored | {"metadata": stored["metadata"].get("labels"), "status": None})


def differences(kind: str, path: str, ours: Any, theirs: Any) -> Iterator[str]:
    if ours == theirs or any(kind == owner and path.endswith(f".{end}") for owner, end in {*INTENDED, *ANSWERED}):
        return
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted(ours.keys() | theirs.keys()):
            yield from differences(kind, f"{path}.{key}", ours.get(key), theirs.get(key))
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(kind, f"{path}[{index}]", *pair)
    else:
        yield f"{path} is {ours!r}, not {theirs!r}"


class Verdicts:
    """Counts the checks that pass and prints those that fail."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def expect(self, check: str, case: Case, failure: str) -> None:
        self.counts["failed" if failure else check] += 1
        if failure:
            print(f"{case}: not {check}: {failure.strip()}")

    def compare(self, check: str, case: Case, ours: str, theirs: str) -> None:
        found = differences(header(case.new, "kind"), "", meaning(ours), meaning(theirs))
        self.expect(check, case, "; ".join(found))


def on_old_server(server: servers.Client, cases: list[Case], verdicts: Verdicts) -> list[Case]:
    """Stores each old object and compares it, read in the new version, with ours. Returns the cases not compared."""
    left = []
    for case in cases:
        ours = create(server, case.new, "--dry-run=server", "--validate=false")
        if create(server, case.old, "--dry-run=server", "--validate=false").returncode == 0:
            case.accepted = True
        if not case.accepted or ours.returncode or create(server, case.old, "--validate=false").returncode:
            left.append(case)
        # A review has no name and is never stored.
        elif "name:" in case.new and (theirs := kubectl(server, ["get", "--filename=-"], case.new)).returncode == 0:
            verdicts.compare("the same as a server's conversion", case, ours.stdout, theirs.stdout)
            kubectl(server, ["delete", "--filename=-", "--wait=false", "--output=name"], case.new)
    return left


def on_new_server(server: servers.Client, case: Case, verdicts: Verdicts) -> None:
    ours = create(server, case.new, "--dry-run=server", "--validate=strict")
    verdicts.expect(f"accepted by {NEW_SERVER}", case, ours.stderr if ours.returncode else "")
    convert = [client_program("kubectl-convert"), "--kubeconfig=/dev/null", "--local", "--filename=-", "--output=json"]
    converted = run([*convert, f"--output-version={header(case.new, 'apiVersion')}"], case.old)
    if ours.returncode == 0 and converted.returncode == 0:
        # The server fills in the same defaults on both sides; what it refuses is compared as printed.
        theirs = create(server, converted.stdout, "--dry-run=server").stdout or converted.stdout
        verdicts.compare("the same as kubectl-convert's", case, ours.stdout, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kubescry", help="the binary to check")
    migrate = [parser.parse_args().kubescry, "migrate", "--kube-version", NEW_SERVER, "--write", "-"]
    texts = [path.read_text(encoding="utf-8") for path in sorted(HERE.glob("old/*.yaml"))]
    cases = [Case(old, run(migrate, old).stdout) for text in texts for old in text.split("---\n")]
    verdicts = Verdicts()
    for case in cases:
        verdicts.expect(
            "unchanged by a second run", case, "" if run(migrate, case.new).stdout == case.new else "differs"
        )
    left = cases
    for version in OLD_SERVERS:
        with servers.serve(version, servers.everything(version), CACHE) as server:
            left = on_old_server(server, left, verdicts)
    with servers.serve(NEW_SERVER, [], CACHE) as server:
        for case in cases:
            on_new_server(server, case, verdicts)
    print(f"{len(cases)} objects; no old server takes:", ", ".join(str(case) for case in cases if not case.accepted))
    for check, count in verdicts.counts.items():
        print(f"{count:4} {check}")
    sys.exit(verdicts.counts["failed"] > 0)


main()
