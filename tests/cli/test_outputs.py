"""No command overwrites what it reads, leaves half a file, or shows its author's folders."""

import gzip
import json
import os
from pathlib import Path
from subprocess import Popen

import pytest
from support.processes import finish, start, wait_until
from support.terminals import WINDOWS, ctrl_c, start_interruptible
from support.toys import babble

import streamseg
from streamseg import InputError, LearnerError

LEARNER = """
import os, streamseg
from helper import STEP
print("loading")

class Mine(streamseg.PlainLearner):
    def __init__(self, briefing, table=""):
        super().__init__(briefing)
        self.fails = table.endswith("fail")

    def split(self, utterance):
        print("thinking")
        os.write(1, b"from a library")
        if self.fails:
            open(__file__ + ".absent")
        return [utterance[i : i + STEP] for i in range(0, len(utterance), STEP)]
"""
CHAT = "@Begin\n@Participants:\tMOT Mother\n@ID:\teng|x|MOT|||||Mother|||\n*MOT:\tsee it .\n@End\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "Kim Private" / "study").mkdir(parents=True)
    (folder / "chat").mkdir()
    for name, text in {
        "a.txt": "\n".join(babble(60, seed=0)[0]),
        "s.toml": 'corpus = "a.txt"\nlearners = ["mine.py:Mine"]\n',
        "mine.py": LEARNER,
        "helper.py": "STEP = 2\n",
        "table.csv": "1\n",
        "chat/a.cha": CHAT,
    }.items():
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize(
    ("settings", "output"),
    [
        ({"scenario": "s.toml"}, "s.toml"),
        ({"scenario": "s.toml"}, "mine.py"),
        ({"scenario": "s.toml"}, "helper.py"),
        ({"scenario": "s.toml"}, "link"),
        ({"corpus": "a.txt", "learners": "mine.py:Mine:table=table.csv"}, "table.csv"),
        ({"corpus": "chat", "learners": "lm"}, "chat/a.cha"),
        ({"corpus": "a.txt", "learners": "lm", "after": "earlier"}, "earlier"),
    ],
)
def test_force_overwrites_no_input(home, settings, output):
    os.link("a.txt", "link")
    streamseg.run(corpus="a.txt", learners="lm", log="earlier")
    before = Path(output).read_bytes()
    with pytest.raises(InputError, match="own input"):
        streamseg.run(**settings, log=output, force=True)
    assert Path(output).read_bytes() == before


def test_the_command_guards_its_scenario_and_its_standard_input(home):
    assert "own input" in finish("run", "s.toml", "--log", "s.toml", "--force")[2]
    with Path("a.txt").open() as corpus:
        arguments = ["corpus", "convert", "-", "a.txt", "--format", "characters", "--force"]
        with start(*arguments, stdin=corpus) as process:
            assert "own input" in process.communicate()[1]


def test_answers_replace_an_earlier_runs_whole_or_not_at_all(home):
    def names():
        return sorted(path.name for path in Path("out").iterdir())

    files = {"corpus": "a.txt", "segmented": "out"}
    streamseg.run(learners=["lm", "puddle", "mine.py:Mine"], **files)
    Path("out/2-notes.txt").write_text("my own")
    before = names()
    with pytest.raises(InputError, match="--force"):
        streamseg.run(learners="random", **files)
    with pytest.raises(LearnerError):
        streamseg.run(learners="mine.py:Mine:table=fail", force=True, **files)
    assert names() == before
    streamseg.run(learners="random", force=True, **files)
    assert names() == ["1-random.txt", "2-notes.txt"]


@pytest.mark.parametrize("stop", [ctrl_c, Popen.terminate])
def test_a_stopped_command_leaves_no_draft(home, stop):
    if WINDOWS and stop is Popen.terminate:
        pytest.skip("Windows has no SIGTERM")
    with start_interruptible("run", "s.toml", "--speed", "1", "--segmented", "out") as process:
        wait_until(lambda: any(Path().glob("out/.*")))
        stop(process)
        process.communicate()
    assert process.returncode and not any(Path("out").iterdir())


def test_what_a_learner_prints_stays_off_stdout(home):
    status, out, err = finish("run", "s.toml", "--json")
    assert status == 0 and json.loads(out)["complete"] and "thinking" in err and "library" in err
    assert finish("segment", "--learner", "mine.py:Mine", input="a b c\n")[1] == "ab c\n"


def test_nothing_that_is_shared_names_a_folder(home, tmp_path, monkeypatch):
    (shared := tmp_path / "shared").mkdir()
    monkeypatch.chdir(shared)
    own, join = f"{home}/mine.py:Mine", {"kind": "join", "corpus": home / "chat"}
    learners = ["lm", f"{own}:table={home}/table.csv"]
    (home / "b.txt").write_text("see the dog\nit is a dog\n")
    settings = {"corpus": home / "b.txt", "format": "text", "transforms": join}
    streamseg.run(learners=learners, log=shared / "log", segmented=home / "out", **settings)
    with pytest.raises(LearnerError, match="Kim Private"):
        streamseg.run(learners=f"{own}:table=fail", log="failed", **settings)
    done = streamseg.sweep(
        out=shared / "sweep", learners=[*learners, f"{own}:table=fail"], jobs=1, **settings
    )
    assert len(done.failures) == 1
    streamseg.report("log")
    streamseg.report("sweep")
    files = [path for path in shared.rglob("*") if path.is_file()]
    assert len(files) > 10
    for path in files:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert b"Kim" not in content and bytes(tmp_path) not in content, path
