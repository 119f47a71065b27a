import csv
import json
import shutil
from itertools import product
from pathlib import Path
from statistics import fmean
from subprocess import Popen

import psutil
import pytest
from support.processes import finish, start, wait_until
from support.terminals import WINDOWS, ctrl_c, start_interruptible

import streamseg
from streamseg import InputError, limits, shipped
from streamseg.experiments.scenario import load_scenario
from streamseg.experiments.sweeps.design import design
from streamseg.log.sweeps import Cell, SweepFolder
from streamseg.metrics.intervals import estimate

OWN = Path(__file__).parents[1] / "support" / "sweep_learners.py"
FORMAT_1 = Path(__file__).parents[1] / "fixtures/sweep-1"
LINES = (shipped.CORPORA / "nursery/nursery.txt").read_text(encoding="utf-8").splitlines(True)
SCENARIO = """
block = 100
holdout = 0.2

[sweep]
learners = ["lm", "random", "own.py:Whole"]
corpora = ["=1+1.txt", "other.txt"]
orders = ["given", "shuffled"]
seeds = 3
parameters = { half_life = ["none", 50] }
"""
LEARNERS = ["lm:half_life=none", "lm:half_life=50", "random"]
RESULTS = ("overall.csv", "blocks.csv", "means.csv", "differences.csv")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def results(folder):
    return [(folder / name).read_bytes() for name in RESULTS]


def saved(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("runs/*/*.gz")}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("study")
    (home / "=1+1.txt").write_text("".join(LINES[:300]), encoding="utf-8")
    (home / "other.txt").write_text("".join(LINES[300:550]), encoding="utf-8")
    (home / "grid.toml").write_text(SCENARIO)
    shutil.copy(OWN, home / "own.py")
    status, out, err = finish("sweep", "grid.toml", "--out", "out", "--jobs", 2, cwd=home)
    assert status == 0, err
    return home, out


@pytest.fixture
def study(original, tmp_path, monkeypatch):
    """A copy of a finished sweep with its scenario, as the working folder."""
    monkeypatch.chdir(shutil.copytree(original[0], tmp_path / "study"))
    return Path.cwd()


def test_every_run_equals_the_single_run(study):
    folder = SweepFolder("out")
    assert len(list(folder.runs())) == folder.planned == 4 * 2 * 2 * 3
    for order, seed in product(("given", "shuffled"), range(3)):
        transforms = [{"kind": "shuffle"}] * (order == "shuffled")
        alone = streamseg.run(
            "grid.toml", corpus="other.txt", learners=LEARNERS, seed=seed, transforms=transforms
        )
        for spec, expected in zip(LEARNERS, alone.learners, strict=True):
            run = folder.run(Cell("other.txt", order, spec), seed)
            assert [b.counts for b in run.blocks] == [b.counts for b in expected.blocks]
            assert (run.overall, run.heldout) == (expected.overall, expected.heldout)


def test_means_and_differences_follow_from_the_runs(study):
    def chosen(table, **where):
        where |= {"corpus": "other.txt", "order": "shuffled"}
        return [row for row in rows(study / "out" / table) if where.items() <= row.items()]

    for measure in ("word_f", "heldout_boundary_recall"):
        lasting, fading = (
            [float(row[measure]) for row in chosen("overall.csv", learner=spec)]
            for spec in LEARNERS[:2]
        )
        (mean,) = chosen("means.csv", learner=LEARNERS[0], measure=measure)
        assert float(mean["mean"]) == pytest.approx(fmean(lasting))
        assert float(mean["low"]) < fmean(lasting) < float(mean["high"])
        (paired,) = chosen(
            "differences.csv", learner=LEARNERS[1], baseline=LEARNERS[0], measure=measure
        )
        expected = estimate(a - b for a, b in zip(fading, lasting, strict=True))
        assert [float(paired[key]) for key in expected._fields] == pytest.approx(list(expected))


def test_tables_are_tidy_and_marked(original):
    home, printed = original
    overall = rows(home / "out/overall.csv")
    marks = {(row["name"], row["batch"], row["oracle"]) for row in overall}
    assert marks == {
        ("lm", "FALSE", "FALSE"),
        ("random", "FALSE", "TRUE"),
        ("own.py:Whole", "TRUE", "FALSE"),
    }
    assert {row["corpus"] for row in overall} == {"'=1+1.txt", "other.txt"}
    assert {row["param_half_life"] for row in overall} == {"", "50"}
    assert len(rows(home / "out/blocks.csv")) == 24 * 3 + 24 * 2
    assert "own.py:Whole (batch)" in printed and "random (oracle)" in printed
    assert "Paired differences from lm:half_life=none" in printed
    assert "held-out" in printed and "noise" not in printed


def test_one_core_gives_the_same_files_as_two(study):
    done = streamseg.sweep("grid.toml", out="one", jobs=1)
    assert results(study / "one") == results(study / "out")
    assert done.table("overall")[0]["corpus"] == "=1+1.txt"
    assert done.table("overall")[0]["word_f"] == next(done.runs()).overall.word.f


def test_resuming_makes_only_what_is_missing_or_damaged(study, monkeypatch):
    expected, (missing, damaged, *kept) = results(study / "out"), saved(study / "out")
    before = saved(study / "out")
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        list(SweepFolder("out").runs())
    monkeypatch.chdir(study.parent)  # paths are now spelt otherwise
    streamseg.sweep("study/grid.toml", out="study/out", jobs=1)
    assert [saved(study / "out")[path] for path in kept] == [before[path] for path in kept]
    assert results(study / "out") == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seeds": 4}, "other seeds"),
        ({"orders": "given"}, "other orders"),
        ({"block": 50}, "settings"),
        ({"parameters": {"half_life": [50]}}, "other learners"),
        ("other.txt", "corpus that has changed"),
        ("own.py", "code of own.py:Whole has changed"),
    ],
)
def test_a_folder_from_another_scenario_is_refused(study, change, cause):
    before = saved(study / "out"), results(study / "out")
    if isinstance(change, str):
        with Path(change).open("a", encoding="utf-8") as file:
            file.write(LINES[0] if change.endswith("txt") else "# changed\n")
        change = {}
    with pytest.raises(InputError, match=cause):
        streamseg.sweep("grid.toml", out="out", **change)
    assert (saved(study / "out"), results(study / "out")) == before


def test_someone_elses_files_are_not_overwritten(tmp_path):
    (tmp_path / "overall.csv").write_text("mine")
    with pytest.raises(InputError, match=r"overwrite its overall\.csv"):
        streamseg.sweep(out=tmp_path, learners="lm")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ({"seeds": 10**15}, f"limit is {limits.GRID_RUNS:,}"),
        ({"parameters": {"alpha": range(1, 2000), "floor": range(1, 2000)}}, "limit is"),
        ({"seeds": [1, 1]}, "seed 1 twice"),
        ({"learners": ["lm", "LM"]}, "learner lm twice"),
        ({"orders": 20}, "seeds = 20"),
        ({"orders": "shufled"}, "Did you mean 'shuffled'"),
        ({"parameters": {"halflife": [1]}}, "Did you mean 'half_life'"),
        ({"parameters": {"tp": {"alpha": [1]}}}, "unknown learner"),
        ({"parameters": {"alpha": [0.5, 2]}}, "alpha=2 is not allowed"),
        ({"parameters": {"alpha": []}}, "needs a list"),
        ({"learners": "lm:alpha=0.1", "parameters": {"alpha": [0.2]}}, "fixes it"),
        ({"corpora": ["nursery", "absent.txt"]}, "absent.txt"),
        ({"corpora": "-"}, "standard input"),
        ({"log": "run.log"}, "no log"),
        ({"jobs": 0}, "1 or more"),
    ],
)
def test_a_wrong_grid_is_refused_before_anything_is_written(tmp_path, grid, cause):
    with pytest.raises(InputError, match=cause):
        streamseg.sweep(out=tmp_path / "out", **{"learners": "lm"} | grid)
    assert not (tmp_path / "out").exists()


def test_failed_runs_are_reported_and_cost_no_other(tmp_path):
    faults = [f"--learner={OWN}:Every:fault={fault}" for fault in ("crash", "raise", "no")]
    status, out, err = finish("sweep", *faults, "--seeds=2", "--out", tmp_path, "--json", "-j2")
    assert status == 1 and "4 of 6 runs failed" in err and "Traceback" not in err
    problems = [row["problem"] for row in json.loads(out)["failures"]]
    assert ["worker process died" in each for each in problems] == [True, True, False, False]
    assert all("ValueError: =1+1 [red]" in each for each in problems[2:])
    assert [row["param_fault"] for row in rows(tmp_path / "overall.csv")] == ["no", "no"]


def alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(("stop", "status"), [(ctrl_c, 130), (Popen.kill, 1 if WINDOWS else -9)])
def test_a_stopped_sweep_keeps_its_runs_and_leaves_no_worker(tmp_path, stop, status):
    learners = "--learner=random", f"--learner={OWN}:Every:gate={tmp_path}"
    with start_interruptible("sweep", *learners, "--out", tmp_path / "out", "-j1") as process:
        wait_until(lambda: saved(tmp_path / "out") and any(tmp_path.glob("*.pid")))
        stop(process)
        assert process.wait(60) == status
    wait_until(lambda: not alive(next(tmp_path.glob("*.pid")).stem), 20)
    assert [run.entrant.name for run in SweepFolder(tmp_path / "out").runs()] == ["random"]


def test_two_sweeps_can_share_a_folder(study):
    both = [start("sweep", "grid.toml", "--out", "shared", "-j1") for _ in range(2)]
    for process in both:
        _, err = process.communicate(timeout=300)
        assert process.returncode == 0, err
    assert results(study / "shared") == results(study / "out")
    assert not list((study / "shared").rglob("*.part"))


def test_a_class_and_an_artificial_language_from_python(tmp_path):
    class Never(streamseg.Learner):
        def hear(self, speech):
            return speech.units < 0

    done = streamseg.sweep("saffran1996", tmp_path, learners=[Never, "lm"], seeds=[5, 2], jobs=1)
    assert not done.failures
    never = [row for row in done.table("overall") if row["learner"] == "Never"]
    assert [(row["seed"], row["boundary_recall"]) for row in never] == [(5, 0), (2, 0)]
    assert {row["learner"] for row in done.table("probes")} == {"lm"}


def test_corpora_of_one_name_are_told_apart(tmp_path):
    for language in ("en", "et"):
        (tmp_path / language).mkdir()
        (tmp_path / language / "speech.txt").write_text("ab c\n")
    corpora = [tmp_path / "en/speech.txt", tmp_path / "et/speech.txt", "nursery"]
    grid = {"corpora": [*corpora, {"source": "nursery", "unit": "syllable"}]}
    assert list(design(load_scenario(sweep=grid), print).manifest.corpora) == [
        "en/speech.txt",
        "et/speech.txt",
        "nursery:unit=phone",
        "nursery:unit=syllable",
    ]


def test_a_folder_of_format_1_opens():
    """Never make this folder again: every release must read it as it is."""
    folder = SweepFolder(FORMAT_1)
    assert folder.manifest.format == 1
    runs, table = list(folder.runs()), rows(FORMAT_1 / "overall.csv")
    assert len(runs) == folder.planned == 8
    for run, row in zip(runs, table, strict=True):
        assert (run.entrant.spec, run.seed) == (row["learner"], int(row["seed"]))
        assert run.overall.word.f == float(row["word_f"])
        assert run.heldout.boundary.f == float(row["heldout_boundary_f"])
    assert [run.entrant.marks for run in runs[::2]] == [[], ["oracle"], ["batch"], []]
    assert "weight P" in runs[0].memories[-1].snapshot.figures
    assert runs[0].probes and runs[-1].revised


def test_a_folder_of_format_1_resumes(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "copy")
    before = saved(folder)
    streamseg.sweep(SweepFolder(folder).manifest.scenario, folder)
    assert saved(folder) == before


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "sweep.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="Upgrade streamseg"):
        SweepFolder(tmp_path)
