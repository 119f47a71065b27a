from pathlib import Path


def test_the_benchmark_forgets_no_command_function_or_format(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    import jobs

    assert jobs.unmeasured() == []
    monkeypatch.delitem(jobs.GROWING, "`corpus stats`")
    assert jobs.unmeasured() == ["corpus stats", "corpus_stats"]
