"""`streamseg run` and `replay` as processes: output, exit status, signals and failing disks."""

import json
import os
import subprocess

import numpy as np
import pytest
from support.processes import cache_in, environment, finish, scores, start, wait_until
from support.terminals import WINDOWS, ctrl_c, start_interruptible

import streamseg
from streamseg.log.reader import Log
from streamseg.log.records import Scored

LEARNERS = ["--learner", "lm", "--learner", "multicue:cues=PU"]


def has_a_block(log):
    try:
        return any(isinstance(record, Scored) for record in Log(log).records())
    except streamseg.InputError:
        return False


def test_run_then_replay(tmp_path):
    log, folder = tmp_path / "run.msgpack", tmp_path / "cut"
    options = ["--limit", 1200, "--log", log, "--segmented", folder, "--json"]
    status, out, err = finish("run", *LEARNERS, *options)
    run = json.loads(out)
    assert status == 0 and "1,200/1,200" in err and "synthetic, model-written" in err
    assert run["corpus"]["utterances"] == 1200
    assert [learner["name"] for learner in run["learners"]] == ["lm", "multicue"]
    assert [block["end"] for block in run["learners"][0]["blocks"]] == [500, 1000, 1200]
    assert json.loads(finish("replay", log, "--json")[1]) == run
    replayed = streamseg.replay(log)
    for place, name in enumerate(["1-lm.txt", "2-multicue.txt"]):
        assert (folder / name).read_text("utf-8").splitlines() == replayed.segmented(place)
    status, out, err = finish("replay", log, "--verify")
    assert status == 0 and "Verified" in err
    assert f"{100 * run['learners'][1]['overall']['word']['f']:.1f}" in out


def imports_of(*arguments):
    status, _, err = finish(*arguments, env=environment(PYTHONPROFILEIMPORTTIME="1"))
    assert status == 0
    return {line.rpartition("|")[2].strip() for line in err.splitlines()}


def test_help_and_replay_import_only_what_they_need(tmp_path):
    assert not imports_of("--help") & {"numpy", "rich", "msgspec"}
    streamseg.run(learners="lm", limit=50, log=tmp_path / "log")
    imported = imports_of("replay", tmp_path / "log")
    assert "msgpack" in imported and not imported & {"numba", "streamseg.learners.lm"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --corpus absent.txt", "absent.txt"),
        ("run --corpus empty.txt", "empty.txt"),
        ("run --learner lmm", "Did you mean 'lm'"),
        ("run --learner lm:alpha=x", "alpha=x"),
        ("run --corpus plain.txt --learner multicue:cues=S", "needs stress"),
        ("run --corpus plain.txt --stress short.txt --learner lm", "line 2"),
        ("run --block 0", "block"),
        ("run --speed nan", "speed"),
        ("run --seed -1", "seed"),
        ("run --log plain.txt", "already exists"),
        ("run --corpus plain.txt --learner lm --log plain.txt --force", "own input"),
        ("run --learner lm --log absent/log", "cannot write"),
        ("run plain.txt", "--corpus"),
        ("replay plain.txt", "not a streamseg log"),
        ("learners multique", "Did you mean 'multicue'"),
    ],
)
def test_wrong_input_exits_2_and_touches_nothing(tmp_path, arguments, message):
    files = {"empty.txt": "\n", "plain.txt": "yu si\nD6 k&t\n", "short.txt": "22 22\n22 22\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command, *rest = arguments.split()
    status, out, err = finish(command, *["--log", "new"] * (command == "run"), *rest, cwd=tmp_path)
    assert (status, out) == (2, "") and message in err and "Traceback" not in err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_learners_are_listed_and_described():
    assert "multicue" in finish("learners")[1]
    assert "cues=PUWT" in finish("learners", "multicue")[1]


def test_ctrl_c_leaves_a_good_log(tmp_path):
    log = tmp_path / "log"
    options = ["--speed", 200, "--block", 20, "--log", log]
    with start_interruptible("run", *LEARNERS, *options) as process:
        wait_until(lambda: has_a_block(log))
        ctrl_c(process)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in err and "multicue:cues=PU" in out
    status, out, err = finish("replay", log, "--verify")
    assert status == 0 and "incomplete" in out and "interrupted" in err


def test_killed_at_random_moments_it_resumes_to_the_same_end(tmp_path):
    """Set STREAMSEG_KILLS to try more moments than these few."""
    settings = {"learners": ["random", "lm:half_life=200"], "limit": 3000, "block": 100}
    whole = streamseg.run(**settings, log=tmp_path / "whole")
    size, kills = (tmp_path / "whole").stat().st_size, int(os.getenv("STREAMSEG_KILLS", 3))
    arguments = "run --learner random --learner lm:half_life=200 --limit 3000 --block 100"
    for target in np.random.default_rng(0).integers(5000, size, kills):
        log = tmp_path / f"{target}.msgpack"
        with start(*arguments.split(), "--speed", 20_000, "--log", log) as process:
            wait_until(lambda log=log, target=target: log.exists() and log.stat().st_size >= target)
            process.kill()
        part = streamseg.replay(log)
        assert part.segmented(1) == whole.segmented(1)[: len(part.segmented(1))]
        streamseg.resume(log)
        resumed = streamseg.replay(log)
        assert resumed.complete and scores(resumed) == scores(whole)
        assert resumed.segmented(0) == whole.segmented(0)
        log.unlink()


@pytest.mark.skipif(WINDOWS, reason="Windows has no limit on a process's files")
def test_a_full_disk_is_reported_and_the_log_resumes(tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    whole, log = json.loads(finish("run", "--learner", "lm", "--json")[1]), tmp_path / "log"
    status, _, err = finish("run", "--learner", "lm", "--log", log, preexec_fn=small_disk)
    assert status == 1 and "cannot write the log" in err and "Traceback" not in err
    assert 0 < streamseg.replay(log).utterances < 10_000
    assert scores(json.loads(finish("resume", log, "--json")[1])) == scores(whole)


@pytest.mark.parametrize("closed", ["stdout", "stderr"])
def test_a_closed_pipe_costs_no_log(tmp_path, closed):
    with start("run", "--learner", "lm", "--log", tmp_path / "log") as process:
        getattr(process, closed).close()
        other = (process.stderr if closed == "stdout" else process.stdout).read()
    assert "Traceback" not in other and "Exception" not in other
    assert process.returncode == (closed == "stdout")
    assert streamseg.replay(tmp_path / "log").complete


def test_without_a_writable_cache_it_compiles_and_says_so(tmp_path):
    (home := tmp_path / "home").write_text("a file, so that not even root can write below it")
    env = environment(HOME=str(home), **cache_in(home / "cache"))
    status, out, err = finish("run", "--learner", "random", "--limit", 50, env=env)
    assert status == 0 and "Compiling" in err and "random (oracle)" in out


def test_a_learner_that_raises_exits_1(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import streamseg\nclass Mine(streamseg.Learner):\n    def hear(self, speech): 1 / 0\n"
    )
    status, _, err = finish("run", "--learner", "mine.py:Mine", cwd=tmp_path)
    assert status == 1 and "mine.py:Mine failed" in err and "mine.py, line 3" in err


def test_a_log_keeps_what_was_left_out_of_standard_input(tmp_path):
    (tmp_path / "words").write_text("HI  HH AY1\nYOU  Y UW1\n")
    options = ["--corpus", "-", "--pronunciations", "words", "--learner", "lm", "--log", "log"]
    with start("run", *options, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        print("hi you", file=process.stdin, flush=True)
        wait_until(lambda: (tmp_path / "log").exists() and (tmp_path / "log").stat().st_size)
        out, _ = process.communicate("hi zebra\nyou\n")
    assert process.returncode == 0 and "zebra" in out
    assert streamseg.replay(tmp_path / "log").as_dict()["corpus"]["unknown_words"] == {"zebra": 1}


def test_every_command_is_listed():
    listed = {
        line.split()[0] for line in finish("--help")[1].split("Commands:")[1].splitlines()[1:]
    }
    commands = "run replay resume learners corpus segment score sweep reproduce report inspect"
    assert listed == {*commands.split(), "lab", "words"}


def test_the_default_learners_can_hear_standard_input():
    status, out, _ = finish("run", "--corpus", "-", "--alphabet", "br", "--json", input="yu si\n")
    assert status == 0 and json.loads(out)["corpus"]["utterances"] == 1
