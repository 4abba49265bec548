"""A Ray cluster of two nodes that listens on loopback alone, and calls no other address."""

import json
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from subprocess import PIPE

import psutil

NODE = {"node_ip_address": "127.0.0.1", "resources": {"TPU": 0}, "include_log_monitor": False}
# A dead node is noticed in seconds.
SETTINGS = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500, "health_check_failure_threshold": 4}


class Cluster:
    def __init__(self):
        self._home = tempfile.mkdtemp(prefix="ray")
        self.environment = os.environ | {
            "HOME": self._home,
            "RAY_TMPDIR": self._home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            # Without this each process finds its own address by routing to a public one.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        command, root = [sys.executable, "-m", __name__], Path(__file__).parents[2]
        self._starter = psutil.Popen(command, cwd=root, env=self.environment, stdin=PIPE, stdout=PIPE, text=True)

    def wait(self):
        """Its address, and the second node's own process."""
        address, raylet = json.loads(self._starter.stdout.readline())
        return address, psutil.Process(raylet)

    def listens_on(self):
        sockets = []
        for process in self._starter.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                sockets += process.net_connections()
        return {each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == psutil.CONN_LISTEN}

    def close(self):
        kill(self._starter)
        self._starter.communicate()
        shutil.rmtree(self._home, ignore_errors=True)


def runs(node, task):
    with suppress(psutil.NoSuchProcess):
        return any(f"ray::{task}" in " ".join(worker.cmdline()) for worker in node.children(recursive=True))


def kill(parent):
    for process in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def main():
    from ray import cluster_utils
    from ray._private.node import Node

    # Even with the dashboard and usage reporting off, this process would ask clouds' metadata services where it is.
    Node.start_api_server = lambda *_, **__: None
    cluster = cluster_utils.Cluster()
    cluster.add_node(**NODE, include_dashboard=False, no_monitor=True, _system_config=SETTINGS)
    second = cluster.add_node(**NODE)
    print(json.dumps([cluster.address, second.all_processes["raylet"][0].process.pid]), flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
