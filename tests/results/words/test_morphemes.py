import pytest
from support.talks import scripted, write_talk

import streamseg
from streamseg.corpus.identity import word_type
from streamseg.corpus.morphemes import with_pieces

LINES = ["i see dogs", "seeing the dog"]
ANSWERS = [[1, 2, 3, 1], [2, 2, 5]]


def scores(tmp_path, text, answers=ANSWERS, **settings):
    (tmp_path / "morphemes.txt").write_bytes(text.encode())
    corpus = write_talk(tmp_path, LINES) | {"morphemes": str(tmp_path / "morphemes.txt")}
    return streamseg.run(corpus=corpus, learners=scripted(answers), **settings).as_dict()[
        "learners"
    ][0]


@pytest.mark.parametrize(
    "text",
    [
        "AY SIY DAOG Z\nSIY IHNG DHAH DAOG",
        "\ufeffAY1 S.IY1 D.AO1.G-Z\r\n\r\nS.IY1+IH0.NG DH.AH0 D.AO1.G\r\n",
        "AY ;eword S IY ;eword D AO G - Z ;eword\nS IY - IH NG ;eword DH AH ;eword D AO G ;eword",
    ],
)
def test_a_second_gold_file_is_scored(tmp_path, text):
    learner = scores(tmp_path, text)
    found = learner["morphemes"]
    assert (found["placed"], found["utterances"]) == (1, 2)
    assert (found["morpheme_precision"], found["morpheme_recall"]) == (6 / 7, 6 / 8)
    assert (found["boundary_precision"], found["boundary_recall"]) == (1, 5 / 6)
    assert found["word_f"] == learner["overall"]["word"]["f"] == 2 * 2 / (7 + 6)
    assert learner["reasonable_errors"]["morphemes"] == 4 / 5


def test_a_boundary_inside_a_syllable_is_no_place_for_a_cut(tmp_path):
    text, answers = "AY SIY DAOG Z\nSIY IHNG DHAH DAOG", [[1] * 3, [1] * 4]
    assert (
        scores(tmp_path, text, answers, unit="syllable", syllabify="word")["morphemes"][
            "morpheme_f"
        ]
        == 1
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AY SIY DAOG Z", "line 3 has no match"),
        ("AY SIY DAOG S\nSIY IHNG DHAH DAOG", "morphemes.txt, line 1 has"),
        ("AY SIY DAOG Z\nSIY IHN G DHAH DAOG", "line 2: a morpheme ends inside a phone"),
        ("AY SIY DAOG Z\nSIY IHNG DHAHDAOG", "line 2: a morpheme crosses a word boundary"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(tmp_path, text, message):
    with pytest.raises(streamseg.InputError, match=message):
        scores(tmp_path, text)


def test_mor_is_placed_by_the_stems_and_affixes_that_the_corpus_shows():
    words = {
        "l U k\tlook\tlook": "3",
        "g o\tgo\tgo": "2",
        "t i\ttea\ttea": "2",
        "l U k I N\tlooking\tlook -PRESP": "3 2",
        "g o I N\tgoing\tgo -PRESP": "2 2",
        "s I N I N\tsinging\tsing -PRESP": "3 2",  # by the affix alone
        "t i k A p\tteacup\ttea +cup": "2 3",
        "d u\tdo\tdo": "2",
        "d o n t\tdon't\tdo ~not": "2 2",
        "d\tdo\tdo": "1",
        "g A n 6\tgonna\tgo -PRESP ~to": "",
        "h A\thuh": "",
    }
    tokens = [5 if row == "d u\tdo\tdo" else 1 for row in words]
    assert [word_type(row).pieces for row in with_pieces([*words], tokens)] == [*words.values()]


def test_reasonable_errors_are_counted_once_each(tmp_path):
    lines = ["see"] * 10 + ["is the kitty"] * 10 + ["seeing", "a the", "the dog"]
    answers = [[2]] * 10 + [[4, 4]] * 10 + [[2, 2], [3], [5]]
    corpus = write_talk(tmp_path, lines)

    def errors(**settings):
        result = streamseg.run(corpus=corpus, learners=scripted(answers), **settings)
        return result.table("reasonable_errors")[0]

    found = errors()
    assert (found["wrong_tokens"], found["real_words"], found["morphemes"]) == (14, 1 / 14, None)
    assert (found["function_word_runs"], found["lenient_precision"]) == (10 / 14, 31 / 34)
    assert errors(function_words="is, a")["function_word_runs"] == 0
    assert errors(function_words="el la")["function_word_runs"] is None
