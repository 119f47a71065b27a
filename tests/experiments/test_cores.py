from concurrent.futures import Future
from dataclasses import dataclass

from streamseg.experiments.sweeps import cores


@dataclass(frozen=True)
class Errand:
    inputs: object


def test_inputs_are_sent_once_and_again_to_a_worker_that_was_replaced(monkeypatch):
    sent = []

    class Pool:
        def submit(self, work, job):
            sent.append(job.inputs)
            if len(sent) == 3:
                cores._last_inputs.clear()
            (future := Future()).set_result(work(job))
            return future

        def shutdown(self, kill_workers):
            pass

    monkeypatch.setattr(cores._Core, "_new_pool", Pool)
    monkeypatch.setattr(cores, "_last_inputs", [])
    monkeypatch.setattr(cores, "perform", lambda job, inputs=None: [inputs or job.inputs])
    wanted = ["a", "a", "a", "a", "b", None, "b"]
    done = list(cores.on_cores(map(Errand, wanted), 1))
    assert [job.inputs for job, _ in done] == [used for _, [used] in done] == wanted
    assert sent == ["a", None, None, "a", None, "b", None, "b"]
