import json
import os
import subprocess
from contextlib import closing

import pytest

import tieout
from tests.support.companies import COMMAND, reports, wait_until, whole_documents
from tests.support.postgres import free_port
from tests.support.ray_cluster import Cluster, kill, runs


def test_two_nodes_read_a_folder_though_one_dies(tmp_path):
    location, folder = os.environ["TIEOUT_LIBRARY"], tmp_path / "filings"
    files = reports(folder, 16, paragraphs=200)
    (folder / "cut.pdf").write_bytes(b"%PDF-1.7 and no more")
    with tieout.Library() as library:
        library.add(files[0])  # as by a run that was stopped
    with closing(Cluster()) as cluster:
        address, second_node = cluster.wait()
        command = [*COMMAND, "add", folder, "--ray", address, "--json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=cluster.environment, **pipes) as adding:
            try:
                wait_until(lambda: adding.poll() is not None or runs(second_node, "_derive"))
                assert adding.poll() is None, adding.stderr.read()
                listening = cluster.listens_on()
                kill(second_node)
                output, errors = adding.communicate(timeout=300)
            finally:
                adding.kill()
    assert listening == {"127.0.0.1"}
    statuses = [json.loads(line)["status"] for line in output.splitlines()]
    assert (adding.returncode, statuses) == (2, ["failed", "unchanged", *["added"] * 15]), errors
    assert errors.count("cut.pdf") == 1
    assert whole_documents(location, files) == {file.stem for file in files}


@pytest.mark.parametrize("address", ["local", "", "127.0.0.1", "127.0.0.1:port"])
def test_what_is_no_address_starts_no_cluster(demo_10k, address):
    with tieout.Library() as library, pytest.raises(tieout.InputError, match="not a Ray address"):
        library.add(demo_10k, ray=address)


def test_an_absent_cluster_is_named_at_once(demo_10k):
    with tieout.Library() as library, pytest.raises(tieout.TieoutError, match="No Ray cluster answers"):
        library.add(demo_10k, ray=f"127.0.0.1:{free_port()}")
