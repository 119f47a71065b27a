import re

import pytest
from rich.cells import cell_len
from support.toys import cuts_of, toy_corpus

import streamseg
from streamseg.corpus.identity import Coded
from streamseg.engine.pacing import Transport
from streamseg.log.reader import Log
from streamseg.views.terminal.cuts import MOST_UNITS, cut_lines
from streamseg.views.terminal.dashboard.board import TURN_SECONDS, Board
from streamseg.views.terminal.dashboard.controls import Controls
from streamseg.views.terminal.dashboard.glosses import Glosses
from streamseg.views.terminal.dashboard.news import CURVE_POINTS

CUES = ["P", "U", "W", "S", "PU", "PUWT", "PUWS"]
MANY = ["random", "lm", *(f"multicue:cues={cues}" for cues in CUES)]
FEW = ["random", "lm", "lm:half_life=100", "multicue"]


def board_of(records, transport=None, now=lambda: 0.0):
    board = Board(records[0], transport=transport, now=now)
    board(records)
    return board


def board_for(now=lambda: 0.0, **settings):
    return board_of(list(streamseg.stream(**settings)), now=now)


def screen_of(view, width=80, height=23):
    return "\n".join(line.plain for line in view.draw(width, height))


def spelled(lines, spellings):
    corpus = toy_corpus(lines)
    lengths = [len(word) for line in lines for word in line.split()]
    words = Coded.of(f"\t{spelling}" for spelling in spellings.split()).repeat(lengths)
    return corpus.about.inventory, corpus.content.replace(words=words)


def plain_folds(*arguments):
    return [[line.plain for line in lines] for lines in cut_lines(*arguments)]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("board") / "log"
    streamseg.run(learners=FEW, limit=300, block=100, log=path)
    return path


def paused_after(log, count):
    """The board of a replay that has been stepped so far."""
    transport = Transport(paused=True)
    board = Board(Log(log).header, transport=transport, now=lambda: 0.0)
    for record in Log(log).records():
        if hasattr(record, "part") and record.start < count:
            board([record.part(record.start, min(record.end, count))])
        elif getattr(record, "end", getattr(record, "after", count + 1)) <= count:
            board([record])
    return board, transport


def test_cuts_are_told_apart_without_colour_and_a_miss_is_drawn_once():
    corpus = toy_corpus(["ab cd ef"])
    answers = [cuts_of(["ab c def"]), cuts_of(["abcdef"])]
    assert plain_folds(corpus.about.inventory, corpus.content, answers, 80) == [
        ["", "ab│cd │ef", "ab│c×d‿ef", "ab‿cd ‿ef"]
    ]


def test_spelling_stands_above_its_phones_whatever_its_width():
    inventory, utterance = spelled(["ab c de f"], "小猫咪 e\u0301 through x")
    [[spelling, gold]] = plain_folds(inventory, utterance, [], 80)
    assert spelling == "小猫咪 e\u0301 through x" and gold == "ab    │c│de     │f"
    assert cell_len(spelling) == cell_len(gold)


def test_a_long_utterance_folds_between_words_and_a_huge_one_is_cut_short():
    inventory, utterance = spelled(["ab cd ef"], "one two three")
    assert plain_folds(inventory, utterance, [], 8) == [["one two", "ab │cd │"], ["three", "ef"]]
    huge = toy_corpus(["abc " * MOST_UNITS])
    [[_, gold]] = plain_folds(huge.about.inventory, huge.content, [], 10_000)
    assert gold.endswith("ab…") and len(re.findall("[abc]", gold)) == MOST_UNITS


def test_a_word_is_spelled_only_if_it_was_heard_as_whole_words():
    inventory, utterances = spelled(["ai si", "ai", "ai", "sia"], "eye see I I seer")
    glosses = Glosses(utterances, inventory)
    expected = {"ai": "I", "aisi": "eye see", "si": "see", "is": "", "aiai": "", "ss": ""}
    assert {word: glosses.of(word).spelling for word in expected} == expected


def test_phones_of_several_letters_stay_apart(tmp_path):
    (path := tmp_path / "corpus.txt").write_text(
        "K IH1 T IY0 ;eword\nIH1 N G OW0 ;eword\nNG ;eword\n"
    )
    screen = screen_of(board_for(corpus=path, learners="lm"))
    assert "K·IH·T·IY" in screen and "IH·N·G·OW" in screen and "spelling" not in screen


@pytest.mark.parametrize("count", [1, 37, 100, 163])
def test_the_scores_are_those_of_the_latest_utterances(log, count):
    screen = screen_of(paused_after(log, count)[0])
    expected = streamseg.replay(log, start=max(count - 100, 0), end=count)
    assert f"Scores, last {min(count, 100)} " in screen and f"Utterance {count - 1} " in screen
    for learner, row in zip(
        expected.learners, screen.split("Scores")[1].splitlines()[1:5], strict=True
    ):
        counts = learner.overall
        shares = [counts.word.f, counts.boundary.f, counts.lexicon.f, counts.oversegmentation]
        assert re.findall(r"([\d.]+)%", row)[:4] == [f"{100 * share:.1f}" for share in shares]


def test_the_first_utterance_brings_spelling_and_words(log):
    screen = screen_of(paused_after(log, 1)[0])
    assert re.search("spelling +let's +play +with +the +car", screen)
    assert "“let's play with the car”" in screen.split("Words found")[1]


def test_it_shows_everything_at_80_by_24_and_explains_more_with_room(log):
    board = board_of(list(Log(log).records()))
    screen = screen_of(board)
    for part in ("synthetic, model-written", "300/300", "clock 0:", "random (oracle)", "gold"):
        assert part in screen
    assert "ðə “the”" in screen.split("Words in memory")[1] and "predictability" in screen
    notes = ["F is 100%", "Learners hear only", "takes these for words", "Each cue votes"]
    assert notes[0] in screen and all(note in screen_of(board, 120, 30) for note in notes)


@pytest.mark.parametrize(("width", "height"), [(80, 24), (40, 10), (200, 60), (5, 2), (1, 1)])
def test_it_never_outgrows_the_terminal(width, height):
    controls = Controls(board_for(learners=MANY, limit=60, block=50), Transport(), has_keys=True)
    for _ in range(3):
        lines = controls.draw(width, height)
        assert len(lines) <= height and max(line.cell_len for line in lines) <= width
        controls.press("?")


def test_learners_that_do_not_fit_take_turns():
    now = [0.0]
    board, weights = board_for(lambda: now[0], learners=MANY, limit=60), set()
    for turn in range(9):
        now[0] = turn * TURN_SECONDS
        rows = screen_of(board).split("Cue weights")[1].splitlines()[1:]
        weights |= {row.split()[0] for row in rows}
    assert weights == set(MANY[2:])


def test_what_it_keeps_stays_small():
    [news] = board_for(learners="random", limit=1200, block=1)._news
    assert CURVE_POINTS / 2 <= len(news.curve) <= CURVE_POINTS and len(news.answers) == 2


def test_only_a_few_huge_utterances_are_gone_through(tmp_path):
    (path := tmp_path / "corpus.txt").write_text(("a b ;eword " * 4500 + "\n") * 5)
    records = list(streamseg.stream(corpus=path, learners="random"))
    unscored = [record for record in records if not hasattr(record, "counts")]
    assert "Scores, last 2 " in screen_of(board_of(unscored))


def test_markup_and_escape_codes_stay_text(tmp_path):
    (path := tmp_path / "corpus.txt").write_text("[ r e d ] ;eword \x1b [ 2 J ;eword\n" * 3)
    screen = screen_of(board_for(corpus=path, learners="lm"))
    assert "[red]" in screen and r"\x1b[2J" in screen and "\x1b" not in screen


def test_keys_steer_and_the_last_line_says_how(log):
    board, transport = paused_after(log, 5)
    controls, states = Controls(board, transport, has_keys=True), []
    for key in " --+xN":
        controls.press(key)
        states.append(controls.draw(80, 24)[-1].plain.split("  ")[0])
    assert states == ["full speed", "128x", "64x", "128x", "128x", "paused, 128x"]
    assert "? help" not in screen_of(Controls(board, transport, has_keys=False))


def test_the_guide_holds_the_run_and_explains_every_heading_and_sign(log):
    board, transport = paused_after(log, 163)
    controls, guide = Controls(board, transport, has_keys=True), ""
    screen = screen_of(controls, 120, 40)
    controls.press("?")
    while "help, page" in (page := screen_of(controls)):
        assert transport.held
        guide += page
        controls.press("?")
    assert not transport.held and page == screen_of(controls)
    signs = set(re.findall(r"[^\w\s\x00-\x7f]", screen.replace("\u0303", "")))
    headings = re.split(" {2,}", screen.split("last 100")[1].splitlines()[0].strip())[:5]
    for term in (*signs, *headings, "oracle", "half_life", "predictability", "multicue", "clock"):
        assert term in guide
    controls.press("?")
    controls.press(" ")
    assert transport.paused and not transport.held
