"""A spooled corpus gives what one in memory gives, and memory does not follow its length."""

import errno
import pickle
import random
import tempfile
import tracemalloc
from pathlib import Path

import pytest
from support.streams import same

import streamseg
from streamseg.corpus import corpus as corpus_module
from streamseg.corpus.corpus import Spooled
from streamseg.corpus.read import files
from streamseg.corpus.storage import pieces, spool
from streamseg.corpus.utterances import concatenate
from streamseg.errors import InputError
from streamseg.experiments.inputs import prepare_input, read_input
from streamseg.experiments.scenario import load_scenario
from streamseg.results import answers

WORDS = ["ba", "du", "kiti", "dogi", "stap", "ekstra", "bal", "o"]


def sentences(size):
    rng = random.Random(1)
    return [" ".join(rng.choices(WORDS, k=rng.randint(1, 5))) for _ in range(size)]


def text(save, size):
    return {"corpus": save("".join(f"{line.capitalize()}.\n\n" for line in sentences(size)))}


def tagged(save, size):
    lines = (" ".join(f"{' '.join(w)} ;eword" for w in line.split()) for line in sentences(size))
    return {"corpus": save("\n".join(lines)), "alphabet": "ipa"}


def prepared(save, size):
    units = (" ".join(line.replace(" ", "")) for line in sentences(size))
    return {"corpus": save("\n".join(units)), "gold": save("\n".join(sentences(size)))}


def companions(save, size):
    whole = "\n".join(sentences(size))
    stress = "".join("2" if c in "aeiou" else "0" if c.isalpha() else c for c in whole)
    pieces = save(whole.replace("dogi", "dog-i"))
    return {"corpus": save(whole), "alphabet": "ipa", "stress": save(stress), "morphemes": pieces}


def table(save, size):
    """Out of order, with gaps in its times and ages, and speech of the child's own."""
    rng, rows = random.Random(2), ["gloss,speaker_code,transcript_id,age,media_start,language"]
    for row, line in enumerate(sentences(size)):
        start = rng.choice(["", row * 1.7, row * 1.7, row * 1.7, rng.random() * row])
        age, speaker = row // 20 * 7 % 11 or "", rng.choice(["MOT", "FAT", "MOT", "CHI"])
        rows.append(f"{line},{speaker},{row // 20},{age},{start},{rng.choice(['eng', 'spa'])}")
    return {"corpus": save("\n".join(rows), f"{size}.csv")}


def tokens(save, size):
    rows = [
        f"{word},{utterance},{place}"
        for utterance, line in enumerate(sentences(size))
        for place, word in enumerate(line.split())
    ]
    return {"corpus": save("\n".join(["gloss,utterance_id,token_order", *rows]), f"{size}.csv")}


def chat(save, size):
    said, each = sentences(size), size // 6
    for n in range(6):
        head = f"@Participants:\tCHI Target_Child, MOT Mother\n@ID:\teng|c|CHI|1;0{n * 5 % 6}.||||"
        turns = (
            f"*MOT:\t{line} . \x15{3 * at}000_{3 * at}900\x15\n%mor:\t{line} ."
            for at, line in enumerate(said[n * each :][:each])
        )
        mor = "\n".join(turns).replace(" dogi .\n*", " n|dog-DIM .\n*")
        last = save(f"{head}Target_Child|||\n{mor}", f"chat{size}/{n}.cha")
    return {"corpus": str(Path(last).parent)}


def spool_everything(monkeypatch, piece):
    monkeypatch.setattr(pieces, "PIECE_UTTERANCES", piece)
    monkeypatch.setattr(corpus_module, "UNSPOOLED_UNITS", 0)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 1)


SHUFFLED = {"transforms": ["shuffle"]}
MIXED = {"transforms": [{"kind": "mix", "language": {"words": ["ba", "du"], "tokens": 30}}]}


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (text, {"limit": 50, "holdout": 0.2, "train_limit": 9}),
        (tagged, {"unit": "syllable"}),
        (tagged, {"unit": "syllable", "syllabify": "word", "limit": 20} | SHUFFLED),
        (tagged, MIXED),
        (prepared, {"transforms": [{"kind": "repeat", "times": 2}], "holdout": 0.3}),
        (companions, SHUFFLED),
        (table, {"calendar": True}),
        (table, {"language": "eng", "min_age": 2, "limit": 12} | SHUFFLED),
        (tokens, {}),
        (chat, {"calendar": True}),
        (chat, {"per_day": 3}),
    ],
)
def test_the_size_of_pieces_changes_nothing(save, monkeypatch, make, settings):
    scenario = load_scenario(**make(save, 120), **settings)
    expected, test = prepare_input(scenario, read_input(scenario))
    spool_everything(monkeypatch, 5)
    inputs = pickle.loads(pickle.dumps(read_input(scenario)))
    assert isinstance(inputs.corpora[0].content, Spooled)
    found, its_test = prepare_input(scenario, inputs)
    assert found.about == expected.about
    assert same(concatenate(list(found.chunks())), expected.whole("the test"))
    assert test is its_test is None or same(its_test, test)


@pytest.mark.parametrize("make", [companions, table, chat])
def test_nor_does_it_change_what_is_counted_or_written(save, monkeypatch, tmp_path, make):
    settings = make(save, 60)
    source = settings.pop("corpus")

    def outputs(folder):
        folder.mkdir()
        for name in ("tagged.txt", "table.csv"):
            streamseg.convert_corpus(source, folder / name, **settings)
        written = {path.name: path.read_bytes() for path in folder.iterdir()}
        return written, streamseg.corpus_stats(source, **settings)

    expected = outputs(tmp_path / "held")
    spool_everything(monkeypatch, 4)
    assert outputs(tmp_path / "spooled") == expected


def test_nor_scores_nor_answers(save, monkeypatch):
    settings, gold = prepared(save, 60), sentences(60)

    def outputs():
        cut = streamseg.segment(settings["corpus"], "tp")
        result = streamseg.run(**settings, learners=["tp", "random"], block=7)
        scores = streamseg.score(gold, cut, prepared=settings["corpus"]), streamseg.score(gold, cut)
        return cut, scores, result.segmented(1), result.table("vocabulary")

    expected = outputs()
    spool_everything(monkeypatch, 4)
    monkeypatch.setattr(answers, "FIRST_UNITS", 50)
    monkeypatch.setattr(answers, "LUMP_UNITS", 50)
    assert outputs() == expected
    with pytest.raises(InputError, match=r"the gold, line 57 has no match.* ends after 56 lines"):
        streamseg.score(gold, gold[:56])


def test_a_full_disk_costs_a_result_only_its_answers(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings = {"learners": "tp", "limit": 300, "block": 20}
    expected = streamseg.run(**settings).table("vocabulary")
    monkeypatch.setattr(answers, "FIRST_UNITS", 1)
    monkeypatch.setattr(answers, "LUMP_UNITS", 1)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 1)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    result = streamseg.run(**settings)
    assert result.complete and result.table("vocabulary") == expected
    with pytest.raises(InputError, match="too long to keep"):
        result.segmented()


def test_the_words_of_an_utterance_may_be_far_apart_in_a_table(read):
    rows = [f"{word},{n},{place}" for place, word in [(2, "b"), (1, "a")] for n in range(400)]
    header = "gloss,utterance_id,token_order"
    heard = read("\n".join([header, *rows]), "far.csv").whole("the test")
    assert heard.units.tolist() == [0, 1] * 400 and heard.lines.tolist() == [*range(2, 402)]
    with pytest.raises(InputError, match="line 802: the word has no place of its own"):
        read("\n".join([header, *rows, rows[0]]), "twice.csv")


def test_a_file_that_changes_while_it_is_read_is_refused(save):
    blocks = files.TextFiles().blocks(path := save("a b\n"))
    next(blocks)
    with Path(path).open("a", encoding="utf-8") as file:
        file.write("c d\n")
    with pytest.raises(InputError, match="changed while it was being read"):
        list(blocks)


def test_one_that_changes_later_has_no_effect(save, monkeypatch):
    spool_everything(monkeypatch, 4)
    settings = text(save, 30)
    [corpus] = read_input(load_scenario(**settings)).corpora
    before = corpus.whole("the test")
    Path(settings["corpus"]).write_text("Another text.", "utf-8")
    assert same(corpus.whole("the test"), before)


def heard(corpus, **settings):
    scenario = load_scenario(corpus=corpus, **settings)
    for _ in prepare_input(scenario, read_input(scenario))[0].chunks():
        pass


def converted(corpus, **settings):
    streamseg.convert_corpus(corpus, f"{corpus}.out.csv", force=True, **settings)


def scored(corpus, gold):
    streamseg.score(gold, gold, prepared=corpus)


@pytest.mark.parametrize(
    ("command", "make", "settings"),
    [
        (heard, tagged, {"unit": "syllable"}),
        (heard, text, SHUFFLED),
        (heard, prepared, {}),
        (converted, table, {}),
        (scored, prepared, {}),
    ],
)
def test_memory_grows_by_a_few_bytes_an_utterance(save, monkeypatch, command, make, settings):
    """Held as arrays, these take 130 bytes or more."""
    spool_everything(monkeypatch, 400)
    monkeypatch.setattr(files, "BLOCK_BYTES", 1000)
    peaks = []
    for size in (9, 2000, 8000):  # the first only loads the code
        given = make(save, size) | settings
        tracemalloc.start()
        try:
            command(**given)
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
    assert (peaks[2] - peaks[1]) / 6000 < 30
