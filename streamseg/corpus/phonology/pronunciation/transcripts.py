"""The sounds of a spelled transcript: by a dictionary, by espeak, or letter by letter."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Bools
from streamseg.corpus.phonology.languages import code_of, voice_of
from streamseg.corpus.phonology.notation import Word
from streamseg.corpus.phonology.pronunciation.dictionary import Dictionary
from streamseg.corpus.phonology.pronunciation.espeak import Espeak, has_voice
from streamseg.corpus.phonology.pronunciation.words import Pronouncer, neighbour_of, sound_of
from streamseg.corpus.phonology.spelling import (
    UNINTELLIGIBLE,
    Spelled,
    letters,
    spelled_words,
    text_words,
)
from streamseg.corpus.read.files import TextFiles
from streamseg.corpus.read.notations import notation_of
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcript import Transcript, numbering
from streamseg.corpus.settings import CorpusSettings

COMMONEST_UNKNOWN = 20
# A fragment belongs to a word that comes at most so much later.
_FRAGMENT_REACH = 3

Speaks = Callable[[Passage], Bools]
"""Which utterances are in some language."""


class Pronounced(NamedTuple):
    transcript: Transcript
    """The utterances of which every word is known. A spelling may be listed once for each sound."""
    words: list[Word]
    unknown_words: Counter[str]


class _Use(NamedTuple):
    """A word, with all of its surroundings that its sound depends on."""

    word: Spelled
    final: bool = False
    neighbour: str = ""


def pronouncer(settings: CorpusSettings, files: TextFiles) -> Pronouncer | None:
    """What the settings ask for; None for letters."""
    if (path := settings.pronunciations) is None:
        settings.refuse(["pronunciations_encoding"], "no --pronunciations is given")
        return None if settings.espeak is None else Espeak(settings.espeak)
    settings.refuse(["espeak"], "--pronunciations is given too, and their phones differ")
    files = files.encoded(settings.pronunciations_encoding, "--pronunciations-encoding")
    long_phones = notation_of("characters", None, [], settings).long_phones
    return Dictionary(path, files.blocks(path), long_phones)


def commonest_unknown(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:COMMONEST_UNKNOWN])


def pronounce(
    transcript: Transcript, source: Pronouncer | None, asked: Sequence[str] = ()
) -> Pronounced:
    """Leave out, whole, each utterance with a word whose sound cannot be known.

    A dictionary is taken to be for all the languages that were `asked` for by name.
    """
    spoken = _languages(transcript)
    main = _main_language(transcript, spoken, source)
    transcript, words = _spelled(transcript, spoken, main)
    unintelligible = transcript.having([word.text in UNINTELLIGIBLE for word in words])
    transcript = transcript.without(unintelligible, "unintelligible word")
    if source is None:
        _note_other_languages(transcript, words)
        return Pronounced(transcript, list(map(letters, words)), Counter())
    listed = map(code_of, asked if isinstance(source, Dictionary) else ())
    sources = dict.fromkeys(["", *listed], source)
    sources |= _other_voices({word.language for word in words} - {""}, source)
    foreign = transcript.having([word.language not in sources for word in words])
    transcript, uses = _in_context(transcript.without(foreign, "in another language"), words)
    sounds = [
        sound_of(word, sources[word.language], final, neighbour) for word, final, neighbour in uses
    ]
    missing = np.array([sound is None for sound in sounds], bool)
    counts: Counter[str] = Counter()
    for index in np.flatnonzero(missing):
        counts[_shown(uses[index].word)] += int(transcript.frequencies[index])
    transcript = transcript.without(transcript.having(missing), "unknown word")
    return Pronounced(*_merged(transcript, [sound or Word(()) for sound in sounds]), counts)


def _merged(transcript: Transcript, sounds: list[Word]) -> tuple[Transcript, list[Word]]:
    """With one entry for the uses of a word that sound alike, as most do."""
    ids = numbering()
    entries = zip(transcript.words, sounds, strict=True)
    numbers = np.fromiter(map(ids.__getitem__, entries), np.int32)
    merged = transcript.mapped(
        lambda passage: passage.replace(tokens=numbers[passage.tokens]),
        words=[word for word, _ in ids],
    )
    return merged, [sound for _, sound in ids]


def _languages(transcript: Transcript) -> dict[str, Speaks]:
    """Each language of the corpus. A filter may have left none of its utterances."""
    if (label := transcript.labels.get("language")) is None:
        return {}
    codes = np.array([code_of(row) for row in label.texts.rows])

    def speaks(code: str, passage: Passage) -> Bools:
        flags: Bools = (codes == code)[label.of(passage).codes]
        return flags

    return {code: partial(speaks, code) for code in sorted(set(codes.tolist()) - {""})}


def _main_language(
    transcript: Transcript, spoken: dict[str, Speaks], source: Pronouncer | None
) -> str:
    """The language that the source is for. A dictionary's is the one of which it knows most."""
    own = (source and source.language) or ""
    if own in spoken or not spoken:
        return own
    known = np.ones(len(transcript.words), np.int64)
    if isinstance(source, Dictionary) and len(spoken) > 1:
        texts = map(text_words, transcript.words)
        known[:] = [sum(bool(source.word(text)) for text in each) for each in texts]
    amounts = {code: np.zeros(2, np.int64) for code in spoken}
    for passage in transcript.passages if len(spoken) > 1 else ():
        words = passage.totals(known)
        for code, speaks in spoken.items():
            amounts[code] += words[chosen := speaks(passage)].sum(), chosen.sum()
    main = max(spoken, key=lambda code: amounts[code].tolist())
    if own:
        transcript.notes.append(f"Speech labelled {main} is read by espeak's voice for {own}.")
    return main


def _by_language(
    transcript: Transcript, spoken: dict[str, Speaks], main: str
) -> tuple[Transcript, list[tuple[str, str]]]:
    """The transcript with an entry for each word and language that it is said in, and those."""
    words, others = transcript.words, sorted(spoken.keys() - {main})
    ids: defaultdict[tuple[int, str], int] = numbering()

    def marked(passage: Passage) -> Passage:
        tokens = passage.tokens.copy()
        for language in others:
            chosen = spoken[language](passage).repeat(passage.counts)
            distinct, places = np.unique(tokens[chosen], return_inverse=True)
            numbers = np.array([ids[word, language] for word in distinct.tolist()], np.int32)
            tokens[chosen] = len(words) + numbers[places]
        return passage.replace(tokens=tokens)

    if others:
        transcript = transcript.mapped(marked)
    return transcript, [(word, main) for word in words] + [(words[n], its) for n, its in ids]


def _spelled(
    transcript: Transcript, spoken: dict[str, Speaks], main: str
) -> tuple[Transcript, list[Spelled]]:
    """The transcript in cleaned words, each of which names its language unless it is `main`."""
    transcript, written = _by_language(transcript, spoken, main)

    def in_language(word: Spelled, language: str) -> Spelled:
        if language == main and not word.language:
            return word
        language = word.language or language
        return msgspec.structs.replace(word, language="" if language == main else language)

    ids = numbering()
    replacements = [
        [str(ids[in_language(word, language)]) for word in spelled_words(text, language)]
        for text, language in written
    ]
    words: list[Spelled] = list(ids)
    transcript = transcript.rewrite(replacements)
    return replace(transcript, words=[word.text for word in words]), words


def _other_voices(languages: set[str], source: Pronouncer) -> dict[str, Pronouncer]:
    if not isinstance(source, Espeak):
        return {}
    voices = {code: voice_of(code) for code in sorted(languages)}
    return {
        code: source if code == source.language else Espeak(voice)
        for code, voice in voices.items()
        if has_voice(voice)
    }


def _note_other_languages(transcript: Transcript, words: list[Spelled]) -> None:
    if count := np.count_nonzero(transcript.having([bool(word.language) for word in words])):
        transcript.notes.append(
            f"Utterances with words of another language are heard as they are spelled: {count:,}. "
            "--language chooses utterances by their language."
        )


def _in_context(transcript: Transcript, words: list[Spelled]) -> tuple[Transcript, list[_Use]]:
    """The transcript with an entry for each use that is made of a word."""
    uses = [_Use(word, final) for final in (False, True) for word in words]
    sides = np.array([neighbour_of(word) for word in words], np.int8)
    ids = numbering()

    def as_used(passage: Passage) -> Passage:
        said, offsets = passage.tokens, passage.offsets
        tokens = said.copy()
        tokens[offsets[1:][passage.counts > 0] - 1] += len(words)
        places = np.flatnonzero(sides[said])
        utterances = np.searchsorted(offsets, places, side="right") - 1
        for place, utterance in zip(places.tolist(), utterances.tolist(), strict=True):
            start, end = offsets[utterance : utterance + 2]
            nearby = said[place + 1 : min(place + 1 + _FRAGMENT_REACH, end)]
            if sides[said[place]] < 0:
                nearby = said[max(place - 1, start) : place]
            word = words[said[place]]
            neighbour = _neighbour(word, [words[index] for index in nearby])
            tokens[place] = len(uses) + ids[_Use(word, place + 1 == end, neighbour)]
        return passage.replace(tokens=tokens)

    transcript = transcript.mapped(as_used)
    uses += ids
    transcript = replace(transcript, words=[use.word.text for use in uses])
    used = transcript.frequencies > 0
    return transcript.keeping(used), [uses[index] for index in np.flatnonzero(used)]


def _neighbour(word: Spelled, nearby: list[Spelled]) -> str:
    """A clitic's host, or the word that a fragment is the start of."""
    if word.kind == "word":
        return nearby[0].text if nearby else ""
    whole = (other.text for other in nearby if other.kind == "word")
    return next((text for text in whole if text.startswith(word.text.strip("'"))), "")


def _shown(word: Spelled) -> str:
    """As it is reported: a whole word is one that can be added to the dictionary."""
    forms = {"fragment": "&+{}", "nonword": "&~{}", "letters": "{}@l", "phonetic": "{}@u"}
    return forms.get(word.kind, "{}").format(word.text)
