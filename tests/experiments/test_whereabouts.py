"""`report` and `words` on a sweep whose corpora are not where its folder leads."""

import pytest

import streamseg
from streamseg import InputError

TEXTS = {"a.txt": "ba di gu\ndi gu\ngu ba\n" * 10, "b.txt": "ky zy\nzy ky ky\n" * 10}


@pytest.fixture
def far(tmp_path, monkeypatch):
    """A folder with the corpora of the sweeps that `swept` makes."""
    for name in ("far", "work"):
        (tmp_path / name).mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "far" / name).write_text(text)
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "far"


def swept(far, names, **settings):
    corpora = [{"source": str(far / name), "format": "characters"} for name in names]
    streamseg.sweep(out="sweep", corpora=corpora, learners="lm", jobs=1, **settings)


def has_examples(**settings):
    page = streamseg.report("sweep", force=True, **settings).read_text("utf-8")
    assert not any(str(folder) in page for folder in settings.values())
    return "could not be made again" not in page and "made again for this page" in page


def test_a_report_is_told_the_folder(far):
    swept(far, TEXTS)
    assert not has_examples()
    assert has_examples(corpus=far)


def test_words_knows_renamed_corpora_by_their_fingerprints(far):
    swept(far, TEXTS, vary={"limit": [5, 10]})
    with pytest.raises(InputError, match=r"cannot find a\.txt"):
        streamseg.words("sweep", function_words="ky")
    renamed = [(far / "b.txt").rename(far / "1.txt"), (far / "a.txt").rename(far / "2.txt")]
    rows = streamseg.words("sweep", function_words="ky", corpus=renamed).table("vocabulary")
    heard = {(row["corpus"], row["word"]): row["tokens"] for row in rows}
    assert (heard["a.txt:limit=5", "gu"], heard["b.txt:limit=10", "ky"]) == (5, 15)


def test_another_corpus_is_refused_and_the_right_one_is_never_overwritten(far):
    swept(far, ["a.txt"])
    with pytest.raises(InputError, match="own input"):
        streamseg.words("sweep", far / "a.txt", function_words="ba", corpus=far, force=True)
    (far / "a.txt").write_text(TEXTS["a.txt"] + "ba\n")
    with pytest.raises(InputError, match=r"a\.txt is not what the sweep read"):
        streamseg.report("sweep", corpus=far / "a.txt")
    with pytest.raises(InputError, match="no such file"):
        streamseg.words("sweep", corpus="absent")


def test_a_log_needs_no_corpus(far):
    streamseg.run(corpus=far / "a.txt", format="characters", learners="lm", log="log")
    with pytest.raises(InputError, match="holds its own speech"):
        streamseg.words("log", corpus=far)
