"""A real scheduler and real workers, on loopback."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from facefolio import FacefolioError, Gallery
from tests.add.collection import contents, fill

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and a call that starts workers with these settings."""
    with (
        distributed.LocalCluster(
            n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address=None
        ) as scheduler,
        distributed.Client(scheduler, set_as_default=False) as client,
        ExitStack() as stack,
    ):

        def start(*settings):
            command = [
                sys.executable,
                "-m",
                "dask",
                "worker",
                scheduler.scheduler_address,
                "--host",
                "127.0.0.1",
            ]
            command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--local-directory", tmp_path]
            workers = [
                stack.enter_context(subprocess.Popen(command, env=os.environ | env)) for env in settings
            ]
            for worker in workers:
                stack.callback(worker.kill)
            client.wait_for_workers(len(settings), timeout=120)
            return workers

        yield scheduler.scheduler_address, start


def test_a_worker_killed_midway_loses_and_doubles_nothing(cluster, local, album, tmp_path, orl):
    address, start = cluster
    fill(album, orl, 24)
    victim, _ = start({}, {})

    def kill_a_worker(task, done, total):
        if done == 4:
            victim.kill()

    results = local.add(album, cluster=address, progress=kill_a_worker)
    assert [(added.status, added.reason) for added in results] == [("added", None)] * 24
    with Gallery(tmp_path / "alone.db") as alone:
        alone.add(album, jobs=1)
        assert contents(local) == contents(alone)


def test_a_worker_with_other_models_is_refused(cluster, local, album, orl, base_pack):
    address, start = cluster
    fill(album, orl, 2)
    start(base_pack)
    with pytest.raises(FacefolioError, match=r"worker tcp://127\.0\.0\.1:\d+ is refused"):
        local.add(album, cluster=address)
    assert local.list() == []
