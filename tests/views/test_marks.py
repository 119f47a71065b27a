"""Every output says what sets its scores apart, and when they were taken. None shows a folder."""

import json
import re
from contextlib import closing

import msgspec
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import streamseg
from streamseg.cli import streamseg as cli
from streamseg.experiments.sweeps.folders import TABLES
from streamseg.experiments.sweeps.tables import write_tables
from streamseg.log.reader import Log
from streamseg.log.records import Progress
from streamseg.log.sweeps import SweepFolder, packed
from streamseg.log.writer import LogWriter
from streamseg.results.spreadsheets import read_table
from streamseg.views.plots import render
from streamseg.views.report.exports import exported_tables
from streamseg.views.report.page import Page
from streamseg.views.terminal.dashboard.board import Board
from streamseg.views.terminal.progress import ProgressLines
from streamseg.views.terminal.sweeps import print_sweep

LEARNER_MARKS = ["batch", "oracle", "supervised", "pretrained"]
STREAM_MARKS = ["synthetic", "gold syllables"]
HOME = "/home/kim/private"
SCENARIO = {
    "learners": ["lm", "lm:alpha=0.4"],
    "limit": 200,
    "by": "speaker",
    "block": 50,
    "holdout": 0.1,
    "test_blocks": True,
    "probes": [{"groups": {"words": ["dɔɡi"]}}],
}


def marked_learner(entrant):
    """As the first release logged `rehearsal`, with every other mark and a path besides."""
    marks = {"batch": True, "oracle": {"length": 180}, "revision": 1, "heard_before": 1234}
    named = {"name": "rehearsal", "spec": f"{entrant.spec},file={HOME}/w.toml"}
    return replace(entrant, **marks, **named, parameters={"file": f"{HOME}/w.toml"})


def marked_stream(about):
    return replace(
        about,
        name=f"{HOME}/corpus.txt",
        inventory=replace(about.inventory, unit="syllable"),
        gold_syllables=True,
        notes=(f"Odd phones (first at {HOME}/corpus.txt, line 3).",),
        left_out={"unknown words": 12},
    )


def command(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False).stdout


def words_of(html):
    return " ".join(re.sub("<[^>]*>", "", html).split())


def report_outputs(source, monkeypatch):
    pages = []
    keep = lambda *given: pages.append(Page(*given)) or pages[0]  # noqa: E731
    monkeypatch.setattr("streamseg.api.report.Page", keep)
    html = streamseg.report(source, source.with_suffix(".html"), rerun=0).read_text("utf-8")
    assert HOME not in html
    for name, figure in pages[0].figures.items():
        yield f"figure {name}", words_of(render(figure, "svg", outlines=False).decode())
    for table in re.findall(r'<table(?! class="(?:ex|se)).*?</table>', html, re.DOTALL):
        if "<caption>" in table:
            yield f"table {words_of(table)[:20]}", words_of(table)
    for path, text in exported_tables(html, source.parent).items():
        if path.stem != "parameters":
            yield path.name, text.decode()
    yield "methods", words_of(html.split('id="methods"')[1].split("<h3>")[0])


def assert_marked(outputs):
    assert [name for name, text in outputs.items() if HOME in text] == []
    marks = LEARNER_MARKS + STREAM_MARKS
    assert [(name, m) for name, text in outputs.items() for m in marks if m not in text] == []


@pytest.fixture(scope="module")
def plain_log(tmp_path_factory):
    streamseg.run(SCENARIO, log=(log := tmp_path_factory.mktemp("marks") / "plain.log"))
    return log


@pytest.fixture(scope="module")
def log(plain_log):
    header, *rest = Log(plain_log).records()
    reading = {"source": f"{HOME}/corpus.txt", "pronunciations": f"{HOME}/cmu.dict"}
    header = replace(
        header,
        scenario=header.scenario | {"corpus": reading | {"syllabify": "word"}},
        corpus=marked_stream(header.corpus),
        learners=[header.learners[0], marked_learner(header.learners[1])],
    )
    with closing(LogWriter(path := plain_log.with_name("marked.log"))) as write:
        write([header, *rest])
    return path


def test_every_output_of_a_run_is_marked(log, monkeypatch):
    result, records, said = streamseg.replay(log), list(Log(log).records()), []
    (board := Board(records[0]))(records)
    ProgressLines(said.append)([records[0], Progress(1, 0.5), *records[1:]])
    as_dict = result.as_dict()
    outputs = {
        "repr": repr(result),
        "notebook": result._repr_html_(),
        "plot": words_of(render(result.plot(), "svg", outlines=False).decode()),
        "json": command("replay", log, "--json"),
        "json marks": str([as_dict["learners"][1]["marks"], as_dict["corpus"]]),
        "dashboard": "\n".join(line.plain for line in board.draw(80, 23)),
        "progress": "\n".join(said),
        "inspect": command("inspect", log),
        "inspect --word": command("inspect", log, "--word", result.table("words")[0]["word"]),
        "inspect --json": command("inspect", log, "--json"),
    }
    outputs["words --json"] = command("words", log, "--json")
    outputs |= {f"words {t[:20]}": t for t in command("words", log).split("\n\n")[1:]}
    tables = [part for part in command("replay", log).split("\n\n") if "─" in part]
    outputs |= {f"terminal {table[:20]}": table for table in tables}
    for name in ("overall", "blocks", "probes", "words", "errors", "groups", "vocabulary"):
        assert HOME not in str(result.table(name))
        outputs[f"table {name}"] = result.table(name)[-1]["marks"]
    outputs |= report_outputs(log, monkeypatch)
    assert len(tables) == 4 and {"figure errors", "figure probes"} < outputs.keys()
    assert_marked(outputs)
    for phrase in (
        "pronunciation dictionary cmu.dict",
        "maximal onset inside each true word",
        "12 utterances were left out in reading (unknown words: 12)",
        "had already heard 1,234 utterances",
        "lm was checked against published results",
        "rehearsal was never checked",
    ):
        assert phrase in outputs["methods"]


def test_every_output_of_a_sweep_is_marked(tmp_path, monkeypatch, capsys):
    scenario = SCENARIO | {"learners": SCENARIO["learners"][::-1]}
    done = streamseg.sweep(scenario, tmp_path / "out", seeds=2, jobs=1)
    for run in list(done.runs(done.cells[0])):
        marked = replace(run, entrant=marked_learner(run.entrant))
        done.file(done.cells[0], run.seed).write_bytes(packed(marked))
    done.file(done.cells[0], 0).unlink()
    manifest = replace(
        done.manifest,
        corpora={label: marked_stream(about) for label, about in done.manifest.corpora.items()},
        learners=[f"{HOME}/a/my.py:Mine", f"{HOME}/b/my.py:Mine"],
    )
    (done.path / "sweep.json").write_bytes(msgspec.json.encode(manifest))
    folder = SweepFolder(done.path)
    write_tables(folder, {(folder.cells[0], 0): f"cannot read {HOME}/w.toml"})
    tables = {name: read_table(done.path / f"{name}.csv") for name in TABLES}
    assert HOME not in json.dumps(tables)
    assert {row["learner"] for row in tables["means"]} == {"my.py:Mine #1", "my.py:Mine #2"}
    assert (tables["runs"][0]["status"], tables["runs"][0]["revision"]) == ("failed", 1)
    assert tables["differences"][0]["marks"] == "synthetic, model-written; gold syllables"
    outputs = {
        name: rows[0].get("baseline_marks", rows[0]["marks"]) for name, rows in tables.items()
    }
    print_sweep(manifest, tables["means"], tables["differences"], tables["groups"])
    *printed, _ = capsys.readouterr().out.split("\n\n")
    outputs |= {f"terminal {number}": table for number, table in enumerate(printed)}
    assert len(printed) == 6
    assert_marked(outputs | dict(report_outputs(done.path, monkeypatch)))


def test_what_was_taken_before_the_end_says_when(plain_log):
    part, whole = streamseg.replay(plain_log, end=149), streamseg.replay(plain_log)
    learner, row = part.as_dict()["learners"][0], part.table()[0]
    assert learner["heldout"]["after"] == learner["snapshot"]["after"] == 100
    assert (row["utterances"], row["heldout_after"], row["lexicon_after"]) == (149, 100, 100)
    assert whole.as_dict()["learners"][0]["heldout"]["after"] == 180
    assert re.search(r"after utterances.* 100 ", words_of(part._repr_html_()) + " ")
    assert "after utterances" not in whole._repr_html_().split("Probes")[0]
    assert command("replay", plain_log, "--to", 149).split("\n\n")[2].split()[-1] == "100"
    board = Board(part.header)
    streamseg.replay(plain_log, end=149, sinks=[board])
    assert any("after 100 utterances" in line.plain for line in board.draw(80, 23))
