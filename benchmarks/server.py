"""A real server in a process of its own, on loopback."""

import re
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx2
import psutil

from benchmarks.bench import TIEOUT, Record


class Server:
    def __init__(self, library: Path, command: Sequence[str | Path] = (TIEOUT,)) -> None:
        arguments = [*command, "serve", "--port=0", "--library", library]
        self.process = psutil.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        url = re.search(r"http://\S+", self.process.stderr.readline())[0]
        self.client = httpx2.Client(base_url=url, timeout=600, trust_env=False)
        self.call("GET", "/health")
        while self.process.cpu_percent(2) > 2:  # it warms itself up
            pass

    def call(self, method: str, path: str, **options: Any) -> tuple[Any, float]:
        """The reply, and the milliseconds that it took."""
        started = time.perf_counter()
        reply = self.client.request(method, path, **options).raise_for_status().json()
        return reply, 1000 * (time.perf_counter() - started)

    def ask(self, line: Record) -> tuple[Record, float]:
        history = [{"question": turn} for turn in line.get("history", ())]
        return self.call("POST", "/ask", json={"question": line["question"], "history": history})

    def close(self) -> None:
        self.client.close()
        self.process.terminate()
        self.process.communicate()
