"""A real Dask cluster on loopback, whose workers are processes in an empty folder."""

import socket
import subprocess
import sys
from dataclasses import dataclass

import pytest

LOOPBACK = "127.0.0.1"

# Left to guess its own address, Dask opens a socket toward a public one. Here that would fail.
WORKER = f"""
import asyncio, sys

def stay_on_loopback(event, args):
    if event == "socket.connect" and args[1][0] != {LOOPBACK!r}:
        raise RuntimeError(f"a worker tried to reach {{args[1]}}")

sys.addaudithook(stay_on_loopback)
from distributed import Worker

async def work():
    options = dict(host={LOOPBACK!r}, dashboard=False, dashboard_address="{LOOPBACK}:0")
    async with Worker(sys.argv[1], nthreads=1, death_timeout=30, **options) as worker:
        await worker.finished()

asyncio.run(work())
"""


@dataclass
class Cluster:
    client: object
    address: str
    workers: list


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two workers. A test may kill one of `workers`; the other serves the rest of its module."""
    distributed = pytest.importorskip("distributed")
    connect = socket.socket.connect

    def connect_on_loopback(sock, address):
        assert address[0] == LOOPBACK, f"the client tried to reach {address}"
        connect(sock, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", connect_on_loopback)
        scheduler = distributed.LocalCluster(
            n_workers=0,
            host=LOOPBACK,
            protocol="tcp://",
            scheduler_port=0,
            dashboard_address=f"{LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
        )
        command = [sys.executable, "-c", WORKER, scheduler.scheduler_address]
        workers = [subprocess.Popen(command, cwd=tmp_path_factory.mktemp("worker")) for _ in "ab"]
        try:
            with distributed.Client(scheduler.scheduler_address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
                yield Cluster(client, scheduler.scheduler_address, workers)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
            scheduler.close()
