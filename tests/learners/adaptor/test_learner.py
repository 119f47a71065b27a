import numpy as np
import pytest
from support.toys import learner_for, lines_of, toy_corpus

import streamseg
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.speech import Inventory
from streamseg.errors import InputError
from streamseg.learners.adaptor.built_in import built_in_grammar
from streamseg.learners.adaptor.votes import commonest
from streamseg.learners.conformance import subject_for
from streamseg.learners.contract import Briefing, past_of

SUBJECT = subject_for("ag")
MADE_UP = Corpus(SUBJECT.about, SUBJECT.utterances)
SPEECH = SUBJECT.speech


def agreement(cuts):
    return (cuts == SUBJECT.utterances.gold).mean()


def spoken(*lines):
    corpus = toy_corpus(lines, symbols=SUBJECT.about.inventory.symbols)
    return Corpus(SUBJECT.about, corpus.content)


@pytest.mark.parametrize("grammar", ["unigram", "syllable", "function"])
def test_each_grammar_finds_the_words_of_a_made_up_language(grammar):
    learner = learner_for(f"ag:grammar={grammar},sweeps=20,chains=2", MADE_UP)
    assert agreement(learner.hear(SPEECH)) > 0.85 > agreement(np.zeros(len(SPEECH.units), bool))
    assert agreement(learner.segment(SPEECH)) > 0.85
    word = max((word for word, _ in learner.snapshot(5).words), key=len)
    assert learner.familiar(word) > learner.familiar(word[::-1])


def test_colloc_finds_words_that_come_in_pairs():
    """In a language without collocations, it would take words for them and syllables for words."""
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("aiubdgklms"), 4)) for _ in range(12)]
    pairs = [" ".join(rng.choice(words, 2)) for _ in range(30)]
    corpus = spoken(*(" ".join(rng.choice(pairs, 2)) for _ in range(300)))
    cuts = learner_for("ag:grammar=colloc,sweeps=100,chains=2", corpus).hear(corpus.content.speech)
    assert (cuts == corpus.content.gold).mean() > 0.9


def test_the_number_of_cores_changes_nothing(monkeypatch):
    answers = []
    for cores in (1, 3):
        monkeypatch.setattr("joblib.cpu_count", lambda cores=cores: cores)
        answers.append(learner_for("ag:sweeps=3,chains=3", MADE_UP).hear(SPEECH))
    assert np.array_equal(*answers)


def test_a_stopped_run_ends_its_chains():
    learner = learner_for("ag:sweeps=1000000000,chains=2", MADE_UP)
    past_of(learner).reporter.stopped = True
    with pytest.raises(InterruptedError):
        learner.hear(SPEECH)


@pytest.mark.parametrize(
    "form", ["sweeps=2,chains=1", "sweeps=2,chains=1,start=prior", "batch=false"]
)
def test_no_vowel_and_thousands_of_phones_are_parsed(form):
    long = "".join(np.random.default_rng(0).choice(list("aiubdgklms"), 3000))
    corpus = spoken("ms", long, "ba", long, "ba" * 200)
    learner = learner_for(f"ag:grammar=function,{form}", corpus)
    lines = lines_of(corpus, learner.hear(corpus.content.speech))
    assert lines[0] == "ms" and lines[1].count(" ") > 20
    assert -20_000 < learner.familiar(long) < -3000


@pytest.mark.parametrize(
    ("alphabet", "vowel", "syllabic"),
    [("br", "I", "L"), ("ipa", "ɪ", "l̩"), ("arpabet", "IH", "EL")],
)
def test_a_syllabic_consonant_is_a_nucleus_or_a_consonant(alphabet, vowel, syllabic):
    inventory = Inventory((vowel, syllabic, "t"), (True, True, False), alphabet=alphabet)
    rules = built_in_grammar("syllable", Briefing(inventory, None, None, None)).rules
    kinds = ("Vowel", "Consonant")
    says = {kind: {r.children[0] for r in rules if r.parent == kind} for kind in kinds}
    assert says == {"Vowel": {0, 1}, "Consonant": {1, 2}}


def test_a_word_may_have_any_number_of_syllables():
    corpus = spoken(*["badigukalimu", "sa badigukalimu", "badigukalimu la", "sa la"] * 5)
    assert np.isfinite(learner_for("ag", corpus).familiar("badigukalimu"))


def test_the_online_form_learns_and_keeps_a_bounded_store():
    learner = learner_for("ag:batch=false,memory=50", MADE_UP)
    late = slice(SPEECH.offsets[200], None)
    assert (learner.hear(SPEECH)[late] == SUBJECT.utterances.gold[late]).mean() > 0.85
    assert learner.revised().utterances.tolist() == list(range(250, 300))
    assert learner.chains[0].seating.symbols[0]["count"] == 300


def test_new_utterances_leave_no_tables_behind_but_stay_counted():
    rng = np.random.default_rng(0)
    corpus = spoken(*("".join(rng.choice(list("aiubdgklms"), 12)) for _ in range(2000)))
    learner = learner_for("ag:batch=false,grammar=unigram,memory=20,budget=1,infer=false", corpus)
    learner.hear(corpus.content.speech)
    seating = learner.chains[0].seating
    [word] = seating.symbols[learner.words]
    uses = seating.tables["uses"]
    assert word["retired"] > 5 * np.count_nonzero(uses)
    assert word["m"] == word["retired"] + np.count_nonzero(uses)
    assert word["n"] == word["retired"] + uses.sum() == seating.symbols[0]["count"]


def test_a_half_life_forgets_what_is_stored_and_what_is_retired():
    learner = learner_for("ag:batch=false,memory=5,half_life=50,budget=1,chains=16", MADE_UP)
    for _ in range(3):
        learner.hear(SPEECH)
    ticks = np.arange(900) // 12.5
    counts = [chain.seating.symbols[0]["count"] for chain in learner.chains]
    assert np.mean(counts) == pytest.approx((0.5 ** ((ticks[-1] - ticks) / 4)).sum(), abs=5)
    chain = learner.chains[0]
    chain.fade(0.0, np.zeros(learner.text.size, bool))
    assert not chain.seating.symbols["n"].any() and not chain.seating.rules["count"].any()


def test_the_commonest_segmentation_wins_and_agreement_breaks_ties():
    samples = np.array([[1, 0, 1, 1, 0, 1], [1, 1, 1, 0, 1, 1], [0, 1, 1, 1, 1, 1]], bool)
    assert commonest(samples, np.array([0, 3, 6])).all()
    assert commonest(samples[[0, 0, 1, 2]], np.array([0, 6])).tolist() == samples[0].tolist()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("half_life=9", "half_life has no effect without batch=false"),
        ("batch=false,sweeps=9", "sweeps has no effect without batch=true"),
        ("grammar=colloc3", "is no file, nor one of unigram"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        learner_for(f"ag:{settings}", MADE_UP)


def test_a_log_replays_without_its_grammar_file(tmp_path):
    grammar, text, log = tmp_path / "g.lt", tmp_path / "said.txt", tmp_path / "run.log"
    grammar.write_text("1 1 S --> Word\n1 1 S --> Word S\nWord --> b a\nWord --> d i\n")
    text.write_text("ba di\ndi ba ba\n" * 5)
    spec = f"ag:grammar={grammar},sweeps=2"
    [first] = streamseg.run(corpus=text, learners=[spec], log=log, holdout=0.2).learners
    grammar.unlink()
    [again] = streamseg.replay(log).learners
    assert first.overall.word.f == again.overall.word.f == 1
