"""Artificial languages: listed or generated words, in utterances or in one unbroken stream."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from random import Random
from typing import Annotated, Literal

import msgspec
import numpy as np

from streamseg import limits
from streamseg.arrays import Floats, Ints
from streamseg.corpus.corpus import About, Corpus
from streamseg.corpus.identity import Coded, as_field, row_of
from streamseg.corpus.inventories import check_inventory_size, renumbering
from streamseg.corpus.lines import PREPARED, lines_of
from streamseg.corpus.phonology.phones import declared
from streamseg.corpus.phonology.syllables import as_syllables, could_span_words
from streamseg.corpus.settings import Names
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances, concatenate, offsets_of
from streamseg.errors import InputError
from streamseg.stimuli.derived import (
    CHUNK_UNITS,
    SMALL_UNITS,
    Seed,
    Seeds,
    holding,
)
from streamseg.stimuli.grammar.dice import Dice
from streamseg.stimuli.grammar.lexicon import make_lexicon
from streamseg.stimuli.grammar.sentences import Speaker
from streamseg.stimuli.grammar.settings import Grammar
from streamseg.stimuli.vocabularies import Vocabulary
from streamseg.stimuli.word_lists import listed_words, without_repeats

WINDOWS = {"phone": (16, 32), "syllable": (8, 16)}
MEAN_WORDS, MOST_WORDS_SAID = 3.4, 25
"""Utterances are as long as in the Bernstein Ratner corpus, unless the language says otherwise."""
SENTENCES = 10_000
"""A grammar makes so many utterances at a time."""

Length = Annotated[int, msgspec.Meta(ge=1, le=limits.UTTERANCE_UNITS)]
# Not tuple[Length, Length]: msgspec 0.23 crashes on a union of that and a bounded integer.
Lengths = Length | Annotated[tuple[Length, ...], msgspec.Meta(min_length=2, max_length=2)]
"""One length, or the least and the greatest."""


class Language(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[language]` table of a scenario."""

    name: Annotated[str, msgspec.Meta(min_length=1, max_length=200)] = "artificial language"
    words: Annotated[tuple[str, ...], msgspec.Meta(max_length=100_000)] = ()
    frequencies: tuple[Annotated[float, msgspec.Meta(gt=0, le=1e15)], ...] = ()
    """Of the words, relative to each other. Without them, all are equally frequent."""
    tokens: Annotated[int, msgspec.Meta(ge=1, le=limits.LISTED_TOKENS)] | None = None
    """How many of the listed words are said in all. Each gets exactly its share."""
    repeats: bool = True
    """Whether a listed word may follow itself."""
    vowels: Names | None = None
    vocabulary: Vocabulary | None = None
    """Generated words, in the place of listed ones."""
    grammar: Grammar | None = None
    """Generated words and sentences, in the place of either."""
    utterances: Annotated[int, msgspec.Meta(ge=1, le=2**53)] | None = None
    """How many are made from the vocabulary or the grammar."""
    unit: Literal["phone", "syllable"] = "phone"
    inventory: Names | None = None
    """Every unit that may occur, if the words do not have them all."""
    pauses: bool = True
    words_per_utterance: Lengths | None = None
    window: Lengths | None = None
    """Without pauses, how many units arrive at a time."""

    def __post_init__(self) -> None:
        listed = self.words or self.tokens or self.frequencies or self.vowels or not self.repeats
        if listed and (self.vocabulary or self.grammar or self.utterances):
            raise InputError(
                "words, tokens, frequencies, repeats and vowels are for listed words, and "
                "vocabulary, grammar and utterances for generated ones. Use one kind."
            )
        if self.grammar and (self.vocabulary or self.words_per_utterance):
            raise InputError(
                "a grammar makes its own words and utterances. Drop vocabulary and "
                "words_per_utterance, and set the grammar's stems and elaboration."
            )
        generated = (self.vocabulary or self.grammar) and self.utterances
        if not (self.words and self.tokens) and not generated:
            raise InputError(
                "a language needs words and tokens, or a vocabulary and utterances, or a grammar "
                "and utterances."
            )
        if self.frequencies and len(self.frequencies) != len(self.words):
            raise InputError(
                f"there are {len(self.words)} words and {len(self.frequencies)} frequencies. "
                "Give one for each word."
            )
        if self.window is not None and self.pauses:
            raise InputError("window is for a language without pauses. Add pauses = false.")
        if self.words_per_utterance is not None and not self.pauses:
            raise InputError("words_per_utterance does not apply without pauses. Use window.")
        check_ranges(self.window, self.words_per_utterance)
        if (
            self.vocabulary
            and self.vocabulary.words_after(self.utterances or 0) > limits.GENERATED_WORDS
        ):
            raise InputError(
                f"the vocabulary passes the limit of {limits.GENERATED_WORDS:,} words. "
                "Raise new_word_every."
            )


def speak(language: Language, seeds: Seeds) -> Corpus:
    """The language's speech. Much of it from a vocabulary or a grammar is streamed."""
    seed = seeds.next("language")
    rng = np.random.default_rng(seed)
    speaker = None
    if grammar := language.grammar:
        dice = Dice.seeded(seed)
        speaker = Speaker(grammar, dice, make_lexicon(grammar, dice))
    lexicon, inventory, gold_syllables = _lexicon(language, speaker, rng)
    most = range_of(language.words_per_utterance or 1)[1]
    if most * lexicon.lengths.max() > limits.UTTERANCE_UNITS:
        raise InputError(
            f"{language.name}: an utterance could pass the limit of {limits.UTTERANCE_UNITS:,} "
            "units. Use shorter words, or fewer words_per_utterance."
        )
    # Each use of a language is a file of its own, so a holdout can tell copies from new speech.
    file = f"{language.name} ({seed[-1]})"
    about = About(
        language.name,
        inventory,
        language.utterances,
        synthetic=True,
        files=(file,),
        gold_syllables=gold_syllables,
    )
    if speaker:
        corpus = _streamed(about, lexicon, SENTENCES, lambda start, end, _: speaker.say(start, end))
    elif language.vocabulary:
        corpus = _generated(language, about, lexicon, seed)
    else:
        tokens = _tokens(language, lexicon, rng)
        counts = _word_counts(language, lexicon, len(tokens), rng)
        corpus = holding(about, _said(lexicon, tokens, cut_off(counts, len(tokens))))
    if language.pauses:
        return corpus
    speech = corpus.whole("a language without pauses")
    least, most = range_of(language.window or WINDOWS[language.unit])
    lengths = rng.integers(least, most + 1, len(speech.units) // least + 1)
    return holding(about, _in_windows(speech, cut_off(lengths, len(speech.units))))


def _lexicon(
    language: Language, speaker: Speaker | None, rng: np.random.Generator
) -> tuple[Utterances, Inventory, bool]:
    """Its words in its units, each laid out like an utterance, and whether those units are
    syllables that give boundaries away."""
    spellings: Sequence[str] = language.words
    morphemes: Sequence[str] = ()
    if speaker:
        lexicon, morphemes, inventory = speaker.lexicon[:3]
        spellings = inventory.text(lexicon.units, lexicon.offsets, lexicon.gold).splitlines()
    elif language.vocabulary:
        size = language.vocabulary.words_after(language.utterances or 0)
        lexicon, inventory = language.vocabulary.lexicon(size, rng)
    else:
        in_syllables = language.unit == "syllable"
        lexicon, inventory = listed_words(
            language.words, language.vowels, in_syllables, language.name
        )
    phones = [line for lines in lines_of(lexicon, inventory, PREPARED) for line in lines]
    types = zip_longest(phones, map(as_field, spellings), morphemes, fillvalue="")
    rows = map(row_of, types) if spellings else phones
    lexicon = lexicon.replace(words=Coded.of(rows).repeat(lexicon.lengths))
    gold_syllables = False
    if language.unit == "syllable":
        gold_syllables = could_span_words(lexicon, inventory)
        lexicon, inventory = as_syllables(lexicon, inventory)
    if names := language.inventory:
        said, inventory = inventory, declared(inventory, names, language.vowels)
        lexicon = lexicon.renumbered(renumbering(said, inventory, language.name))
    check_inventory_size(len(inventory.symbols))
    return lexicon, inventory, gold_syllables


def _tokens(language: Language, lexicon: Utterances, rng: np.random.Generator) -> Ints:
    """The listed words in the order in which they are said."""
    total, weights = language.tokens or 0, np.array(language.frequencies or np.ones(len(lexicon)))
    counts = apportioned(total, weights)
    if not counts.all():
        unsaid = language.words[counts.argmin()]
        raise InputError(f"{language.name}: {unsaid!r} would never be said. Raise tokens.")
    if counts @ lexicon.lengths > limits.HELD_UNITS:
        raise InputError(
            f"{language.name} is past the limit of {limits.HELD_UNITS:,} units. "
            "Lower tokens, and add a "
            "repeat transform."
        )
    urn = np.repeat(np.arange(len(counts)), counts)
    if language.repeats:
        return rng.permutation(urn)
    if 2 * counts.max() > total + 1:
        raise InputError(
            f"{language.name}: {language.words[counts.argmax()]!r} is over half of the tokens, so "
            "it must follow itself. Lower its frequency, or drop repeats = false."
        )
    return np.array(without_repeats(urn.tolist(), counts.tolist(), Random(rng.bytes(16))))


def apportioned(total: int, weights: Floats) -> Ints:
    """Each word's share of the tokens, as near as whole numbers go."""
    shares = weights / weights.sum() * total
    counts = shares.astype(np.int64)
    counts[np.argsort(counts - shares, kind="stable")[: total - counts.sum()]] += 1
    return counts


def _generated(language: Language, about: About, lexicon: Utterances, seed: Seed) -> Corpus:
    vocabulary, length = language.vocabulary, language.utterances
    assert vocabulary and length
    step = CHUNK_UNITS // 3 // range_of(language.words_per_utterance or 3)[1]

    def say(start: int, _: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        # The last chunk too is drawn in full, so that a longer stream starts the same.
        counts = _word_counts(language, lexicon, step, rng)
        places = np.repeat(np.minimum(np.arange(start, start + step), length), counts)
        return vocabulary.tokens(places, rng), counts

    return _streamed(about, lexicon, step, say, seed)


def _streamed(
    about: About,
    lexicon: Utterances,
    step: int,
    say: Callable[[int, int, np.random.Generator], tuple[Ints, Ints]],
    seed: Seed = (),
) -> Corpus:
    """`say` gives the words from one utterance up to another, and how many each of them has."""
    length = about.length or 0

    def chunks() -> Iterator[Utterances]:
        rng = np.random.default_rng([*seed, *b"speech"])
        for start in range(0, length, step):
            end = min(start + step, length)
            tokens, counts = say(start, end, rng)
            yield _said(lexicon, tokens, offsets_of(counts), start).part(0, end - start)

    small = length * CHUNK_UNITS // step <= SMALL_UNITS
    return Corpus(about, concatenate(list(chunks())) if small else chunks)


def check_ranges(*settings: Lengths | None) -> None:
    for lengths in settings:
        if isinstance(lengths, tuple) and lengths[0] > lengths[1]:
            raise InputError(f"{list(lengths)} is not a range. Give the least length first.")


def range_of(lengths: Lengths) -> tuple[int, int]:
    return (lengths, lengths) if isinstance(lengths, int) else (lengths[0], lengths[1])


def _word_counts(
    language: Language, lexicon: Utterances, utterances: int, rng: np.random.Generator
) -> Ints:
    if language.words_per_utterance is not None:
        least, most = range_of(language.words_per_utterance)
        return rng.integers(least, most + 1, utterances)
    most = min(MOST_WORDS_SAID, limits.UTTERANCE_UNITS // int(lexicon.lengths.max()))
    # Negative binomial: the sum of four geometric counts of further words.
    further = rng.standard_exponential((4, utterances)) / np.log1p(4 / (MEAN_WORDS - 1))
    return np.minimum(1 + further.astype(np.int64).sum(axis=0), most)


def cut_off(lengths: Ints, total: int) -> Ints:
    """The offsets of pieces of these lengths, as far as they fit into `total`."""
    offsets = offsets_of(lengths)
    return np.r_[offsets[offsets < total], total]


def _said(lexicon: Utterances, tokens: Ints, firsts: Ints, before: int = 0) -> Utterances:
    """Utterances that start at these of the tokens. `before` others came earlier."""
    words = lexicon.take(tokens)
    return _numbered(words.replace(offsets=words.offsets[firsts]), before)


def _in_windows(speech: Utterances, offsets: Ints) -> Utterances:
    ends = np.zeros(len(speech.units), np.bool_)
    ends[offsets[1:] - 1] = True
    assert speech.syllables is not None
    windows = speech.replace(
        offsets=offsets,
        gold=speech.gold | ends,
        syllables=speech.syllables | ends,
        clipped=np.ones(len(offsets) - 1, np.bool_),
    )
    return _numbered(windows, 0)


def _numbered(utterances: Utterances, before: int) -> Utterances:
    lines = np.arange(before + 1, before + 1 + len(utterances))
    return utterances.replace(files=np.zeros(len(lines), np.int64), lines=lines)
