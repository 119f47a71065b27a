import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from click.testing import CliRunner

import streamseg
from streamseg import InputError, shipped
from streamseg.cli import streamseg as cli
from streamseg.learners import registry
from streamseg.log.records import Probed
from streamseg.metrics.intervals import estimate
from streamseg.results import curves
from streamseg.results.curves import Contender, contenders_of
from streamseg.results.summary import Summary
from streamseg.views.panels import series_of
from streamseg.views.report import citations, exhibits
from streamseg.views.report.environment import summary_html
from streamseg.views.report.study import StudyCondition

SECTIONS = ["Scores", "Learning curves", "Over- and undersegmentation", "Cue weights"]
SECTIONS += ["Lexicon growth", "Held-out test", "Commonest errors", "Example utterances", "Methods"]
OWN = """
from pathlib import Path
import numpy as np
import streamseg
from streamseg.learners.contract import Snapshot

Path(__file__).with_name("imported").touch()

class Mine(streamseg.Learner):
    batch = True
    def __init__(self, briefing, note: str = ""):
        pass
    def hear(self, speech):
        return np.zeros(len(speech.units), bool)
    def snapshot(self, top):
        return Snapshot(figures={"weight $x$": 1.0, "weight _a</svg>": float("nan")})
"""


class Parsed(HTMLParser):
    """A page's tags, attributes and text, and the cells of its tables' rows."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text, self.rows, self._cell = [], [], "", [], False
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self.rows += [[]] * (tag == "tr")
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self._cell = True
        self.handle_data(" " * (tag in ("small", "div")))

    def handle_endtag(self, tag):
        self._cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._cell:
            self.rows[-1][-1] += data

    def row(self, name, number=0):
        return [row[1:] for row in self.rows if row[0] == name][number]


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    log = tmp_path_factory.mktemp("report") / "run.log"
    learners = ["random", "lm", "multicue"]
    result = streamseg.run(learners=learners, limit=1000, block=200, holdout=0.1, log=log)
    return log, result, Parsed(streamseg.report(log, log.with_suffix(".html")))


def test_a_log_gives_every_section_and_its_own_scores(logged):
    _, result, page = logged
    assert [name for name in SECTIONS if name not in page.text] == []
    lm = result.learners[1]
    assert page.row("lm")[5] == f"{100 * lm.overall.word.f:.1f}"
    assert page.row("lm", 2)[8] == f"{100 * lm.heldout.lexicon.f:.1f}"
    worst = next(row for row in result.table("errors") if row["learner"] == "lm")
    assert (
        page.row("lm", 4)[0]
        .replace("·", "")
        .partition(":")[2]  # after the spelling
        .startswith(f" {worst['gold']} → {worst['answer']}{worst['count']}")
    )
    assert page.row("random oracle")
    for phrase in ("synthetic, model-written", "There is no band", "Çöltekin & Nerbonne (2014)"):
        assert phrase in page.text
    assert "alpha=0.5" in page.text and "incomplete" not in page.text


def test_examples_are_the_logged_answers(logged):
    _, result, page = logged
    numbers = [int(number) for number in re.findall(r"Utterance (\d+), at", page.text)]
    shown = [page.row("lm", 5 + place)[0] for place in range(len(numbers))]
    answers = [re.sub("[│×]", " ", line).replace("‿", "").replace("·", "") for line in shown]
    assert len(numbers) == 6 and numbers[0] < 150 and numbers[-1] >= 750
    assert answers == [result.segmented(1)[number] for number in numbers]


def test_the_page_needs_nothing_else(logged):
    page = logged[2]
    assert not {"script", "link", "img", "iframe", "image"} & set(page.tags)
    links = [value for key, value in page.attributes if key.endswith(("href", "src"))]
    ids = {value for key, value in page.attributes if key == "id"}
    assert links and {link.removeprefix("#") for link in links} <= ids


def test_users_text_stays_text_and_own_code_is_not_loaded(tmp_path):
    (corpus := tmp_path / "a&b.txt").write_text("<script> [red] $x$ =1+1\n" * 30)
    (own := tmp_path / "own.py").write_text(OWN)
    learners = [f"{own}:Mine:note=<b>$y$", "random"]
    log = tmp_path / "run.log"
    settings = {
        "description": "<iframe>\x1b[2J",
        "corpus": {"source": corpus, "format": "characters"},
    }
    streamseg.run(settings, learners=learners, log=log)
    (tmp_path / "imported").unlink()
    page = Parsed(streamseg.report(log, tmp_path / "run.html"))
    assert not {"script", "iframe"} & set(page.tags) and "\x1b" not in page.text
    assert "<script> [red] $x$ =1+1" in page.text and "Mine:note=<b>$y$ (batch)" in page.text
    assert r"<iframe>\x1b[2J" in page.text and not (tmp_path / "imported").exists()
    assert str(tmp_path) not in page.text


def test_figures_are_exported_and_nothing_is_overwritten(logged, tmp_path):
    def report(*more):
        arguments = ["report", logged[0], "--figures", tmp_path, "--format", "PDF", *more]
        CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)

    (page := tmp_path / "a.html").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        report("--out", page)
    (tmp_path / "errors.pdf").write_text("mine")
    with pytest.raises(InputError, match=r"errors\.pdf already exists"):
        report("--out", tmp_path / "b.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine", "mine"]
    report("--out", page, "--force")
    figures = [path.read_bytes()[:4] for path in tmp_path.glob("*.pdf")]
    assert figures == [b"%PDF"] * Parsed(page).tags.count("svg") and len(figures) == 6


def test_wrong_requests(logged, tmp_path):
    shutil.copy(logged[0], odd := tmp_path / "log.html")
    for source, out, more, message in [
        (odd, odd, {"force": True}, "own input"),
        (odd, tmp_path / "a.pdf", {}, r"End its name with \.html"),
        (odd, tmp_path / "a.html", {"by": "age"}, "no ages"),
        (odd, tmp_path / "a.html", {"formats": "gif"}, "figure format"),
        (tmp_path, tmp_path / "a.html", {}, "not a sweep's folder"),
        (tmp_path / "none.log", tmp_path / "a.html", {}, "cannot read the log"),
    ]:
        with pytest.raises(InputError, match=message):
            streamseg.report(source, out, **more)
    assert list(tmp_path.iterdir()) == [odd]


def test_a_cut_log_is_marked_in_the_page_and_in_each_figure(logged, tmp_path):
    whole = logged[0].read_bytes()
    (cut := tmp_path / "cut.log").write_bytes(whole[: len(whole) // 2])
    page = Parsed(streamseg.report(cut, tmp_path / "cut.html"))
    assert "This run is incomplete" in page.text
    assert page.text.count("model-written), incomplete") == page.tags.count("svg")


def test_a_logs_report_does_without_the_compiler(logged, tmp_path):
    script = "import sys, streamseg; streamseg.report(*sys.argv[1:]); print('numba' in sys.modules)"
    command = [sys.executable, "-c", script, logged[0], tmp_path / "a.html"]
    assert subprocess.check_output(command, text=True).strip() == "False"


def test_a_sweep_gives_every_section_with_intervals(tmp_path):
    (own := tmp_path / "own.py").write_text(OWN.replace("snapshot(self, top)", "unused(self)"))
    shutil.copy(shipped.CORPORA / "nursery/nursery.txt", corpus := tmp_path / "c.txt")
    settings = {"corpus": corpus, "limit": 400, "block": 100, "seeds": 3, "jobs": 1}
    done = streamseg.sweep(None, tmp_path / "out", learners=["random", f"{own}:Mine"], **settings)
    (tmp_path / "imported").unlink()
    page = Parsed(streamseg.report(done.path, tmp_path / "a.html"))
    mean = next(row for row in done.table("means") if row["measure"] == "word_f")
    assert page.row("random oracle")[5] == "{:.1f} {:.1f}, {:.1f}".format(
        *(100 * mean[key] for key in ("mean", "low", "high"))
    )
    apart = next(row for row in done.table("differences") if row["measure"] == "word_f")
    assert page.row("own.py:Mine batch", 1)[1].startswith(f"{100 * apart['mean']:.1f} ")
    assert page.text.count("Utterance ") == 6 and "never loads code" in page.text
    assert not (tmp_path / "imported").exists()

    corpus.write_text(corpus.read_text("utf-8").split("\n", 1)[1], "utf-8")
    done.file(done.cells[0], 2).unlink()
    said = []
    page = Parsed(streamseg.report(done.path, tmp_path / "b.html", tell=said.append))
    assert "1 of its 6 runs" in page.text and "could not be made again" in page.text
    assert "has changed" in said[0]


def test_bands_are_intervals_over_runs():
    runs = [streamseg.run(learners="random", limit=300, block=100, seed=s) for s in range(3)]
    contender = Contender(runs[0].learners[0].entrant, 0)
    for run in runs:
        contender.add(run.learners[0])
    series = series_of(contender, "word_f", "utterances")
    last = [100 * run.learners[0].blocks[2].counts.word.f for run in runs]
    assert series.x.tolist() == [100, 200, 300]
    assert (series.y[2], series.low[2], series.high[2]) == pytest.approx(estimate(last)[1:])
    assert series_of(contenders_of(runs[0].learners)[0], "word_f", "utterances").low is None


def test_pooled_blocks_score_as_one_larger_block(logged, monkeypatch):
    monkeypatch.setattr(curves, "MOST_POINTS", 3)
    pooled = series_of(contenders_of(logged[1].learners)[1], "word_f", "time")
    blocks = streamseg.replay(logged[0], block=400).learners[1].blocks
    assert pooled.y.tolist() == [100 * block.counts.word.f for block in blocks]
    assert pooled.x.tolist() == [block.time / 3600 for block in blocks]


def test_no_line_leads_back_in_age(tmp_path):
    rows = [f"{child},{age},a b ab" for child in "AB" for age in (12, 18) for _ in range(5)]
    (table := tmp_path / "t.csv").write_text("\n".join(["child,age,utterance", *rows]))
    result = streamseg.run(corpus=table, learners="lm", block=5)
    ages = series_of(contenders_of(result.learners)[0], "word_f", "age").x
    np.testing.assert_allclose(ages, [12, 18, np.nan, 12, 18], atol=0.01)


def test_probes_are_tabled_and_drawn(logged):
    summary = Summary()
    summary([logged[1].header, *logged[1].learners[1].blocks])
    values = {"<words>": [1.0, 2.0], "parts": [-4.0, -np.inf]}
    summary([Probed(1, 900, group, dict(enumerate(v))) for group, v in values.items()])
    contenders = contenders_of(summary.learners)
    table = summary_html(summary)
    assert "&lt;words&gt;" in table and re.search(r"<td>900</td>\s*<td>1.5</td>", table)
    (chart,) = exhibits.probes(
        StudyCondition("", summary.header.corpus, contenders, []), "utterances"
    )
    assert [(s.label, s.y.tolist()) for s in chart.panels[0].series] == [("<words>", [1.5])]
    assert chart.panels[0].xlabel == "After 900 utterances"


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_citations_agree_with_the_learners_own(name):
    years = re.findall(r"\b(?:19|20)\d\d\b", registry.find(name).__doc__.split("\n")[0])
    assert re.findall(r"\b(?:19|20)\d\d\b", citations.LEARNERS[name].text) == years


def test_no_figure_goes_over_a_file_that_a_sweeps_report_reads(tmp_path):
    (corpus := tmp_path / "corpus.html").write_text("ab c\nc ab\n" * 10)
    settings = {"corpus": {"source": corpus, "format": "characters"}}
    done = streamseg.sweep(settings, tmp_path / "out", learners="random", jobs=1)
    (tmp_path / "word-f.svg").hardlink_to(done.file(done.cells[0], 0))
    for out, more in [(corpus, {}), (tmp_path / "a.html", {"figures": tmp_path})]:
        with pytest.raises(InputError, match="own input"):
            streamseg.report(done.path, out, force=True, **more)
    assert corpus.read_text().startswith("ab c") and len(list(done.runs())) == 1
    assert not (tmp_path / "a.html").exists()


def test_the_methods_say_that_filled_days_are_repeats(tmp_path):
    (tmp_path / "days.csv").write_text("ipa,age_days\nðə dɔɡ,400\nðə kæt,400\nə dɔɡ,402\n", "utf-8")
    streamseg.run(corpus=tmp_path / "days.csv", per_day=10, learners="lm", log=tmp_path / "log")
    page = streamseg.report(tmp_path / "log", tmp_path / "page.html").read_text("utf-8")
    assert "heard 30 utterances" in page and "Only 3 of these were recorded" in page
