"""What learners heard before a run: it is named, kept safe, and kept out of the test."""

import pytest

import streamseg
from streamseg import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [f"b{vowel} d{other} gu" for vowel in "aeiou" for other in "aeiou"] * 4
    (tmp_path / "one.txt").write_text("\n".join(lines))
    (tmp_path / "two.txt").write_text("ky zy\nzy ky\n")


def run(corpus, **settings):
    return streamseg.run(corpus=corpus, format="characters", learners="lm", **settings)


def test_a_holdout_that_was_heard_earlier_is_refused():
    run("one.txt", log="all")
    with pytest.raises(InputError, match="at least 20 of its 20 held-out"):
        run("one.txt", after="all", holdout=0.2)
    run("one.txt", log="part", holdout=0.2)
    assert run("one.txt", after="part", holdout=0.2).learners[0].heldout.word.true == 60
    with pytest.raises(InputError, match="no test"):
        run("one.txt", after="part", holdout=0.2, seed=1)


def test_a_renamed_copy_teaches_the_holdout_too(tmp_path):
    run("one.txt", log="all")
    run("one.txt", log="part", holdout=0.2)
    (tmp_path / "one.txt").rename("copy.txt")
    with pytest.raises(InputError, match="at least 20 of its 20 held-out"):
        run("copy.txt", after="all", holdout=0.2)
    assert run("copy.txt", after="part", holdout=0.2).complete


def test_another_file_may_share_a_few_lines_by_chance(tmp_path):
    run("one.txt", log="all")
    lines = (tmp_path / "one.txt").read_text().split("\n")
    other = [line if number % 5 == 0 else f"{line} ky" for number, line in enumerate(lines)]
    (tmp_path / "other.txt").write_text("\n".join(other))
    assert run("other.txt", after="all", holdout=0.5).complete


def test_the_earlier_stream_is_named_with_the_units_that_it_shares():
    run("one.txt", log="first")
    notes = " ".join(run("two.txt", after="first", log="second").as_dict()["corpus"]["notes"])
    assert "100 utterances of another stream: one.txt" in notes and "share NO" in notes
    assert "the stream that is logged in first" in streamseg.report("second").read_text("utf-8")


def test_words_never_overwrites_the_log_that_a_sweep_came_after():
    run("one.txt", log="first")
    settings = {"corpus": "two.txt", "format": "characters", "after": "first", "jobs": 1}
    streamseg.sweep(out="sweep", learners="lm", **settings)
    with pytest.raises(InputError, match="own input"):
        streamseg.words("sweep", "first", function_words="ky", force=True)


def test_a_trained_learner_can_be_compared_with_a_new_one():
    trained = run("one.txt").learners[0].trained
    settings = {"corpus": "one.txt", "format": "characters", "jobs": 1}
    rows = streamseg.sweep(out="sweep", learners=["lm", trained], **settings).table("overall")
    assert [(row["learner"], row["marks"]) for row in rows] == [
        ("lm", None),
        ("lm #1", "pretrained"),
    ]
    alone = streamseg.run(learners=[trained], corpus="one.txt", format="characters")
    assert rows[1]["word_f"] == alone.learners[0].overall.word.f
    assert alone.learners[0].entrant.spec == "lm"


def test_a_report_does_not_take_a_trained_learner_for_a_new_one():
    learners = [run("one.txt").learners[0].trained, "tp"]
    streamseg.sweep(out="sweep", learners=learners, corpus="one.txt", format="characters", jobs=1)
    page = streamseg.report("sweep").read_text("utf-8")
    assert "made again for this page" in page and "or a learner: lm (pretrained)" in page


@pytest.mark.parametrize("logs", [["first", "none"], ["none", "first"]])
def test_where_a_sweep_varies_after_the_mark_goes_with_the_stream(logs, tmp_path):
    run("one.txt", log="first")
    settings = {"corpus": "two.txt", "format": "characters", "vary": {"after": logs}, "jobs": 1}
    streamseg.sweep(out="sweep", learners="lm", **settings)
    page = streamseg.report("sweep", tables="tables", rerun=0).read_text("utf-8")
    table = (tmp_path / "tables/word-f-by-corpus.md").read_text("utf-8")
    [marked] = [line for line in table.splitlines() if "pretrained" in line]
    assert "after=first" in marked and page.count("logged in first (pretrained)") == 1


def test_another_log_is_not_taken_for_the_one_that_was_heard_first(tmp_path):
    run("one.txt", log="first")
    run("two.txt", after="first", log="second")
    run("one.txt", log="first", force=True, block=7)
    assert streamseg.replay("second", learners="tp").complete
    run("one.txt", log="first", force=True, transforms=["shuffle"])
    with pytest.raises(InputError, match="first no longer holds the speech"):
        streamseg.replay("second", learners="tp")
    (tmp_path / "second").write_bytes((tmp_path / "second").read_bytes()[:-5])
    with pytest.raises(InputError, match="first no longer holds the speech"):
        streamseg.resume("second")


def test_a_trained_learner_from_a_file_is_numbered_too(tmp_path):
    (tmp_path / "whole.py").write_text(
        "import streamseg\n"
        "class Whole(streamseg.PlainLearner):\n"
        "    def split(self, utterance): return [utterance]\n"
    )
    settings = {"corpus": "one.txt", "format": "characters"}
    trained = streamseg.run(learners="whole.py:Whole", **settings).learners[0].trained
    for _ in range(2):  # the second time, it resumes
        streamseg.sweep(out="sweep", learners=["whole.py:Whole", trained], jobs=1, **settings)
    named = {row["learner"] for row in streamseg.words("sweep").table("vocabulary")}
    assert named == {"whole.py:Whole", "whole.py:Whole #1"}
    assert "whole.py:Whole #1 (pretrained)" in streamseg.report("sweep").read_text("utf-8")
