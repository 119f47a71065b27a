"""Jobs on a dask cluster, which shares no disk with this machine."""

import queue
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from ipaddress import ip_address
from itertools import islice
from typing import Any

from streamseg.errors import InputError, StreamsegError, Tell, missing_package
from streamseg.experiments.sweeps.jobs import Delivery, Job, perform

CONNECT_SECONDS = 10
POLL_SECONDS = 1.0
JOBS_PER_THREAD = 2
_USE_TLS = (
    "Use a scheduler at tls://HOST:PORT, and name its certificate and key in "
    "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, ...__CLIENT__CERT and ...__CLIENT__KEY. "
    "docs/sweeps.md has the steps."
)
# dask has no error class for these, so each is known by a part of its message.
_CAUSES = {
    "ssl_context": "no certificate is set",
    "No such file": "the file of a certificate or key is missing",
    "certificate does not match": "its certificate is not the one that is set here",
    "UNKNOWN_CA": "it does not accept your certificate",
    "(closed)": "it closed the connection",
}


@contextmanager
def connected(address: str, tell: Tell) -> Iterator[Any]:
    """A client, which takes its certificates from dask's own settings."""
    try:
        from distributed import Client
    except ImportError:
        raise missing_package("a scheduler", "dask") from None
    try:
        if _is_exposed(address):
            tell(f"Warning: anyone who can reach {address} can run code as you. {_USE_TLS}")
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        # dask raises the last two for tls:// without a certificate, and tcp:// where TLS is set.
        cause = next((plain for sign, plain in _CAUSES.items() if sign in str(error)), error)
        raise InputError(f"cannot use a dask scheduler at {address}: {cause}. {_USE_TLS}") from None
    with client:
        yield client


def _is_exposed(address: str) -> bool:
    """Whether a scheduler there takes anyone's code from the network."""
    from distributed.comm import get_address_host, parse_address

    if parse_address(address)[0] in ("tls", "wss", "inproc"):
        return False
    host = get_address_host(address)
    try:
        return not ip_address(host).is_loopback
    except ValueError:
        return host.lower() != "localhost"


def on_cluster(
    jobs: Iterator[Job], client: Any, tell: Tell
) -> Generator[tuple[Job, Delivery], None, None]:
    """Each job with its outcome, as they finish. dask itself reruns a lost worker's jobs."""
    from distributed import KilledWorker

    # dask blames every job of a worker that keeps dying, so the accused get a turn alone.
    accused = []
    for job, result in _results(jobs, client, tell):
        if isinstance(result, KilledWorker):
            accused.append(job)
        else:
            yield job, _outcome(result)
    for job in accused:
        for _, result in _results(iter([job]), client, tell):
            yield job, _outcome(result)


def _results(
    jobs: Iterator[Job], client: Any, tell: Tell
) -> Iterator[tuple[Job, Delivery | Exception]]:
    sent: dict[int, Any] = {}
    running: dict[Any, Job] = {}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threads = None
    while True:
        before, threads = threads, _threads(client)
        if not threads and before != 0:
            tell("The scheduler has no workers. Waiting for one.")
        for job in islice(jobs, max(0, JOBS_PER_THREAD * max(threads, 1) - len(running))):
            if id(job.inputs) not in sent:
                sent[id(job.inputs)] = _send(client, job.inputs)
            future = client.submit(
                perform, replace(job, inputs=None), sent[id(job.inputs)], pure=False
            )
            future.add_done_callback(finished.put)
            running[future] = job
        if not running:
            return
        with suppress(queue.Empty):
            first = finished.get(timeout=POLL_SECONDS)
            for future in [first, *(finished.get() for _ in range(finished.qsize()))]:
                yield running.pop(future), _result(client, future)


def _result(client: Any, future: Any) -> Delivery | Exception:
    try:
        return future.result()
    except Exception as error:
        _threads(client)  # if the scheduler is gone, the run is not to blame
        return error


def _threads(client: Any) -> int:
    with suppress(OSError):
        if client.status == "running":
            return sum(client.nthreads().values())
    raise StreamsegError("the dask scheduler is gone. The same command resumes the sweep.")


def _send(client: Any, inputs: Any) -> Any:
    """As a task, not scattered: the scheduler keeps a task, so no worker's death loses it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_as_given, inputs, pure=False)


def _as_given(inputs: Any) -> Any:
    return inputs


def _outcome(result: Delivery | Exception) -> Delivery:
    if isinstance(result, Exception):
        return Delivery(problem=f"on the cluster, {type(result).__name__}: {result}")
    return result
