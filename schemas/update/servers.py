"""Runs real API servers from conda-forge and records what they publish."""

import json
import os
import secrets
import socket
import ssl
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from model import Json, minor

# Off by default in 1.17, and not covered by api/all=true.
LEGACY_EXTENSIONS = ("deployments", "daemonsets", "replicasets", "networkpolicies", "podsecuritypolicies")
START_TIMEOUT_SECONDS = 120


@dataclass
class Client:
    """Reads from one running server."""

    port: int
    token: str
    certificate: Path

    def read(self, path: str) -> bytes:
        request = urllib.request.Request(
            f"https://127.0.0.1:{self.port}{path}", headers={"Authorization": f"Bearer {self.token}"}
        )
        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.certificate))
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(request, timeout=60) as reply:
            return bytes(reply.read())

    def get(self, path: str) -> Json:
        return dict(json.loads(self.read(path)))


def record(version: str, cache: Path) -> Json:
    """The OpenAPI documents and discovery of one server version, kept in `cache`."""
    saved = cache / f"kube-apiserver-{version}.json"
    if not saved.exists():
        with serve(version, everything(version), cache) as client:
            recording: Json = {
                "v2": client.get("/openapi/v2")["definitions"],
                "v3": v3_schemas(client) if minor(version) >= 24 else {},
                "resources": resources(client),
            }
        with serve(version, [], cache) as client:
            recording["defaultResources"] = resources(client)
        saved.write_text(json.dumps(recording), encoding="utf-8")
    return dict(json.loads(saved.read_text(encoding="utf-8")))


def everything(version: str) -> list[str]:
    """The flags that make a server publish every API that it has."""
    apis = ["api/all=true"]
    if minor(version) == 17:
        apis += [f"extensions/v1beta1/{resource}=true" for resource in LEGACY_EXTENSIONS]
    return [f"--runtime-config={','.join(apis)}", "--feature-gates=AllAlpha=true,AllBeta=true"]


def v3_schemas(client: Client) -> Json:
    schemas: Json = {}
    for path in client.get("/openapi/v3")["paths"]:
        if path.startswith(("api/", "apis/")):
            schemas |= client.get(f"/openapi/v3/{path}").get("components", {}).get("schemas", {})
    return schemas


def resources(client: Client) -> dict[str, list[Json]]:
    """Discovery: the resources of each group version."""
    found = {"v1": client.get("/api/v1")["resources"]}
    for group in client.get("/apis")["groups"]:
        for version in group["versions"]:
            found[version["groupVersion"]] = client.get(f"/apis/{version['groupVersion']}")["resources"]
    return found


def install(package: str, program: str, cache: Path) -> Path:
    prefix = cache / package.replace("=", "-")
    if not (prefix / "bin" / program).exists():
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", package], check=True)
    return prefix / "bin" / program


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


@contextmanager
def running(command: list[str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serve(version: str, flags: list[str], cache: Path) -> Iterator[Client]:
    """An etcd and an API server on loopback, for the length of the block."""
    etcd = install("etcd", "etcd", cache)
    apiserver = install(f"kubernetes-server={version}", "kube-apiserver", cache)
    port, store_port, peer_port = free_ports(3)
    store, peer = f"http://127.0.0.1:{store_port}", f"http://127.0.0.1:{peer_port}"
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder)
        client = Client(port, secrets.token_hex(16), state / "apiserver.crt")
        key, tokens, log = state / "accounts.key", state / "tokens.csv", cache / f"kube-apiserver-{version}.log"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        tokens.write_text(f"{client.token},admin,admin,system:masters\n", encoding="utf-8")
        etcd_command = [
            os.fspath(etcd),
            f"--data-dir={state / 'etcd'}",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls={peer}",
        ]
        apiserver_command = [
            os.fspath(apiserver),
            f"--etcd-servers={store}",
            f"--cert-dir={state}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/16",
            f"--token-auth-file={tokens}",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://127.0.0.1",
            *flags,
        ]
        with running(etcd_command, state / "etcd.log"), running(apiserver_command, log) as process:
            wait_until_ready(client, process, log)
            yield client


def wait_until_ready(client: Client, process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            client.read("/readyz")
        except OSError:
            time.sleep(0.25)
        else:
            return
    raise SystemExit(f"kube-apiserver did not start; see {log}")
