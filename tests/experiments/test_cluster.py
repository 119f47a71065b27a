"""Sweeps on a real dask scheduler and workers, all on this machine's loopback address."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.processes import ROOT, environment, wait_until

import streamseg
from streamseg import shipped
from streamseg.errors import InputError
from streamseg.experiments.sweeps import cluster

distributed = pytest.importorskip("distributed")
dask_settings = pytest.importorskip("dask.config")
psutil = pytest.importorskip("psutil")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
OWN = Path(__file__).parents[1] / "support" / "sweep_learners.py"
TABLES = ("overall.csv", "blocks.csv", "means.csv", "differences.csv")
STAND_INS = f"""
hostname() {{ echo 127.0.0.1; }}
srun() {{ "$@" --host 127.0.0.1; }}
dask() {{ exec {shlex.quote(sys.executable)} -m dask "$@"; }}
streamseg() {{ {shlex.quote(sys.executable)} -m streamseg "$@" >&2; }}
"""
STUDY = 'limit = 200\n[sweep]\nlearners = ["lm"]\norders = ["shuffled"]\nseeds = 3\n'


@pytest.fixture
def dask(tmp_path):
    """Starts `dask` commands in a folder of their own, and ends them."""
    (home := tmp_path / "cluster").mkdir()
    env = environment(DASK_TEMPORARY_DIRECTORY=str(home))
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            log = stack.enter_context((home / "log").open("a"))
            process = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def scheduler(dask, tmp_path):
    file = tmp_path / "scheduler.json"
    process = dask("scheduler", "--port", "0", "--scheduler-file", str(file))
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    return process, json.loads(file.read_text())["address"]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(dask, tmp_path):
    _, address = scheduler(dask, tmp_path)
    workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    (gate := tmp_path / "gate").mkdir()
    (disk := tmp_path / "disk").mkdir()
    shutil.copy(OWN, disk / "own.py")
    shutil.copy(shipped.CORPORA / "nursery/nursery.txt", disk / "speech.txt")
    grid = {
        "learners": ["lm", f"{disk}/own.py:Every:gate={gate}", "multicue"],
        "corpora": disk / "speech.txt",
        "orders": "shuffled",
        "seeds": 4,
        "limit": 600,
        "holdout": 0.1,
    }

    def hide_the_disk(*_):
        if disk.exists():
            disk.rename(tmp_path / "hidden")

    with ThreadPoolExecutor(1) as thread:
        out = tmp_path / "remote"
        remote = thread.submit(
            streamseg.sweep, out=out, scheduler=address, progress=hide_the_disk, **grid
        )
        try:
            wait_until(lambda: remote.done() or len(list(gate.glob("*.pid"))) == 2)
            assert not remote.done(), remote.result().failures
            workers[0].kill()  # in the middle of a run
            workers[0].wait()
        finally:
            (gate / "open").touch()
        assert not remote.result(timeout=300).failures
    assert len(list(remote.result().runs())) == 12

    (tmp_path / "hidden").rename(disk)
    streamseg.sweep(out=tmp_path / "local", jobs=1, **grid)
    for name in TABLES:
        assert (out / name).read_bytes() == (tmp_path / "local" / name).read_bytes()


def test_the_lab_on_a_cluster_gives_the_local_results(dask, tmp_path):
    _, address = scheduler(dask, tmp_path)
    dask("worker", address, "--nthreads", "2", "--no-nanny")
    remote = streamseg.lab("johnson2001", "parser", participants=3, scheduler=address)
    assert not remote.failures
    assert remote == streamseg.lab("johnson2001", "parser", participants=3, jobs=1)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """The manual's Slurm script, held up after its last line."""
    if sys.platform == "win32":
        pytest.skip("Windows has neither Slurm nor bash")
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    folder = tmp_path_factory.mktemp("job")
    (folder / "study.toml").write_text(STUDY)
    (home := folder / "my home").mkdir()
    [recipe] = re.findall(r"#!/bin/bash\n.*?(?=```)", (ROOT / "docs/sweeps.md").read_text(), re.S)
    script = f'{STAND_INS}\nHOME={shlex.quote(str(home))}\n{recipe}\necho "$address"; read'
    env = environment(
        DASK_TEMPORARY_DIRECTORY=str(folder),
        XDG_CACHE_HOME=os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(["bash", "-c", script], cwd=folder, env=env, **options) as shell:
        try:
            address = shell.stdout.readline().decode().strip()
            assert address.startswith("tls://127.0.0.1:")
            [private] = home.glob(".streamseg-*")
            processes = psutil.Process(shell.pid).children(recursive=True)
            yield SimpleNamespace(
                folder=folder, address=address, private=private, processes=processes
            )
            shell.communicate(b"\n", timeout=120)  # it returns once no process holds the pipe
            assert shell.returncode == 0 and not private.exists()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)


def test_the_slurm_recipe_gives_the_local_results(job, tmp_path):
    streamseg.sweep(job.folder / "study.toml", out=tmp_path / "local", jobs=1)
    for name in TABLES:
        remote = job.folder / "results" / name
        assert remote.read_bytes() == (tmp_path / "local" / name).read_bytes()


def test_only_the_user_can_read_the_key(job):
    for path in (job.private, job.private / "key.pem"):
        assert path.stat().st_mode & 0o077 == 0


def test_each_port_of_the_recipe_wants_the_key_or_serves_nothing(job):
    ports = [
        connection.laddr
        for process in job.processes
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert {host for host, _ in ports} == {"127.0.0.1"}
    keyless = ssl.create_default_context(cafile=job.private / "cert.pem")
    keyless.check_hostname = False

    def answer(host, port):
        with suppress(ConnectionError), closing(HTTPConnection(host, port, timeout=60)) as web:
            web.request("GET", "/sitemap.json")
            return json.load(web.getresponse())["paths"]
        connection = keyless.wrap_socket(socket.create_connection((host, port), 60))
        with connection, pytest.raises(ssl.SSLError, match="CERTIFICATE_REQUIRED"):
            connection.recv(1)
        return "wants the key"

    answers = [answer(*port) for port in ports]
    assert answers.count("wants the key") == 3  # the scheduler, the worker and its nanny
    assert answers.count(["/sitemap.json"]) == len(answers) - 3


@pytest.mark.parametrize(
    ("scheme", "authority", "holder", "cause"),
    [
        ("tls", None, None, "no certificate is set"),
        ("tls", "job", "other", "does not accept your certificate|closed the connection"),
        ("tls", "other", "other", "not the one that is set here"),
        ("tls", "job", "missing", "key is missing"),
        ("tcp", None, None, "closed the connection"),
    ],
)
def test_a_client_without_the_key_is_refused(job, tmp_path, scheme, authority, holder, cause):
    folders = {"job": job.private, "other": tmp_path, "missing": tmp_path / "missing"}
    make_key = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=x -keyout key.pem -out cert.pem"
    subprocess.run(make_key.split(), cwd=tmp_path, check=True)
    settings = holder and {
        "distributed.comm.tls.ca-file": str(folders[authority] / "cert.pem"),
        "distributed.comm.tls.client.cert": str(folders[holder] / "cert.pem"),
        "distributed.comm.tls.client.key": str(folders[holder] / "key.pem"),
    }
    address = job.address.replace("tls", scheme)
    with dask_settings.set(settings), pytest.raises(InputError, match=f"({cause}).*tls://HOST"):
        streamseg.sweep(job.folder / "study.toml", out=tmp_path / "out", scheduler=address)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("address", "warned"),
    [
        ("tcp://node7.invalid:8786", True),
        ("node7.invalid:8786", True),
        ("tcp://192.0.2.7:8786", True),
        ("tcp://[2001:db8::7]:8786", True),
        ("tls://node7.invalid:8786", False),
        ("tcp://127.0.0.1:8786", False),
        ("tcp://[::1]:8786", False),
        ("localhost:8786", False),
    ],
)
def test_a_plain_scheduler_on_the_network_gets_a_warning(monkeypatch, address, warned):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: ExitStack())  # connects nowhere
    told = []
    with cluster.connected(address, told.append):
        assert ["run code as you" in text and "tls://" in text for text in told] == [True] * warned
