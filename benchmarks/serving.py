"""A real `facefolio serve`, for benchmarks, tests and screenshots."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx


@dataclass(frozen=True)
class Server:
    origin: str
    token: str
    client: httpx.Client  # Sends the token.
    process: subprocess.Popen | None

    @property
    def link(self) -> str:
        return f"{self.origin}/?token={self.token}"

    def wait_for_adding(self) -> dict:
        """The status, once the folders that the server was given have been added."""
        while (status := self.client.get("/api/status").json())["adding"]["state"] == "running":
            time.sleep(0.2)
        return status


@contextmanager
def reaching(port: int, token: str, process: subprocess.Popen | None = None) -> Iterator[Server]:
    origin, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=origin, headers=headers, timeout=300, trust_env=False) as client:
        yield Server(origin, token, client, process)


@contextmanager
def serving(gallery: object, *arguments: object) -> Iterator[Server]:
    token = secrets.token_urlsafe()
    command = ["serve", *arguments, "--gallery", gallery, "--port", 0, "--no-browser", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "facefolio", *map(str, command)],
        env={**os.environ, "FACEFOLIO_TOKEN": token},
        stdout=subprocess.PIPE,
    ) as process:
        try:
            with reaching(json.loads(process.stdout.readline())["port"], token, process) as server:
                yield server
        finally:
            process.terminate()
