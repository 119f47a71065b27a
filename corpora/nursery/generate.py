"""Make the synthetic nursery.txt and its spelling.txt from model-written words and patterns."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from configparser import ConfigParser, SectionProxy
from itertools import accumulate, islice
from pathlib import Path
from random import Random

HERE = Path(__file__).parent
SEED = 1
UTTERANCES = 10_000
SHORTEST_EPISODE = 15  # utterances
EPISODE_SPREAD = 60
SAME_WORD = 0.9  # chance that a class's word stays in focus for another utterance
SAME_UTTERANCE = 0.025  # chance that an utterance is said again
ZIPF_EXPONENT = 1.5  # within a word class

PHONE = re.compile("aɪ|aʊ|eɪ|oʊ|ɔɪ|tʃ|dʒ|[^ˈˌ]")
VOWELS = {"i", "ɪ", "ɛ", "æ", "ɑ", "ɔ", "ʊ", "u", "ʌ", "ə", "ɝ", "ɚ", "aɪ", "aʊ", "eɪ", "oʊ", "ɔɪ"}
SIBILANTS = {"s", "z", "ʃ", "ʒ", "tʃ", "dʒ"}
VOICELESS = {"p", "t", "k", "f", "θ", "s", "ʃ", "tʃ"}

IRREGULAR = """foot+s feet, tooth+s teeth, mouse+s mice, goose+s geese, sheep+s sheep, fish+s fish,
    deer+s deer, man+s men, leaf+s leaves, calf+s calves, wolf+s wolves, scarf+s scarves, go+s goes,
    throw+ed threw, find+ed found, hold+ed held, hide+ed hid, bring+ed brought, catch+ed caught,
    shake+ed shook, get+ed got, take+ed took, run+ed ran, spin+ed spun, feed+ed fed, read+ed read"""
IRREGULAR_SPELLINGS = dict(entry.split() for entry in IRREGULAR.split(","))
SPELLING_RULES = {
    r"(s|x|sh|ch)\+s": r"\1es",
    r"([^aeiou])y\+(s|ed)": lambda found: found[1] + {"s": "ies", "ed": "ied"}[found[2]],
    r"e\+(ed)|(?<!e)e\+(ing)": r"\1\2",
    r"^([^aeiou]*[aeiou])([^aeiouwxy])\+(ed|ing)": r"\1\2\2\3",
    r"\+": "",
}

Word = list[list[str]]  # syllables of phones


def read_topics(name: str) -> ConfigParser:
    """A section per topic; what a topic leaves out comes from [anywhere]."""
    topics = ConfigParser(default_section="anywhere", interpolation=None)
    topics.read_string((HERE / name).read_text(encoding="utf-8"))
    return topics


def entries(word_class: str) -> list[list[str]]:
    """Each word's spelling, followed by its IPA if this is where that is given."""
    return [entry.split() for entry in word_class.split(",")]


def parse_ipa(ipa: str, *, weak: bool) -> Word:
    """Split dictionary-style IPA into phones, and move each stress mark to its vowel."""
    syllables = re.findall("([ˈˌ]?)([^ˈˌ.]+)", ipa)
    if len(syllables) == 1 and not weak:
        syllables = [("ˈ", ipa)]
    return [
        [stress + phone if phone in VOWELS else phone for phone in PHONE.findall(sounds)]
        for stress, sounds in syllables
    ]


def read_pronunciations(lexicon: ConfigParser) -> dict[str, Word]:
    return {
        entry[0]: parse_ipa(entry[1], weak=name == "weak")
        for topic in lexicon.values()
        for name, word_class in topic.items()
        for entry in entries(word_class)
        if len(entry) > 1
    }


def is_vowel(phone: str) -> bool:
    return phone.lstrip("ˈˌ") in VOWELS


def inflect(stem: Word, suffix: str) -> Word:
    """Add a regular -s, -ed or -ing."""
    *head, tail = stem
    last = tail[-1]
    if suffix == "ing":
        ending = ["ɪ", "ŋ"]
    elif suffix == "ed":
        ending = ["ɪ", "d"] if last in {"t", "d"} else ["t" if last in VOICELESS else "d"]
    else:
        ending = ["ɪ", "z"] if last in SIBILANTS else ["s" if last in VOICELESS else "z"]
    if len(ending) == 1:
        return [*head, tail + ending]
    if is_vowel(last) or last == "ŋ":  # no consonant that could open the new syllable
        return [*stem, ending]
    return [*head, tail[:-1], [last, *ending]]


def pronounce(spelling: str, pronunciations: dict[str, Word]) -> Word:
    if spelling in pronunciations:
        return pronunciations[spelling]
    stem, suffix = re.split("[+']", spelling)
    return inflect(pronunciations[stem], suffix)


def choose(rng: Random, options: Sequence[str], weights: Sequence[int] = ()) -> str:
    """Only Random.random() is promised to repeat across Python versions, so use nothing else."""
    totals = list(accumulate(weights or [1] * len(options)))
    return options[bisect(totals, rng.random() * totals[-1])]


class Episode:
    """A stretch of talk on one topic, which keeps coming back to the same few words."""

    def __init__(self, rng: Random, lexicon: SectionProxy, patterns: SectionProxy) -> None:
        self.rng = rng
        self.lexicon = lexicon
        self.patterns = patterns
        self.in_focus: dict[str, str] = {}

    def say(self) -> list[str]:
        self.in_focus = {
            slot: word for slot, word in self.in_focus.items() if self.rng.random() < SAME_WORD
        }
        return self.fill("utterance").split()

    def fill(self, slot: str) -> str:
        return self.expand_rule(slot) if slot in self.patterns else self.pick_word(slot)

    def expand_rule(self, slot: str) -> str:
        lines = re.findall(r"^(\d*) *(.+)", self.patterns[slot], re.MULTILINE)
        text = choose(self.rng, [line for _, line in lines], [int(n or 1) for n, _ in lines])
        text = re.sub(r"\((.*?)\)", lambda group: choose(self.rng, group[1].split("|")), text)
        return re.sub("<(.*?)>", lambda inner: self.fill(inner[1]), text)

    def pick_word(self, slot: str) -> str:
        words = [entry[0] for entry in entries(self.lexicon[slot])]
        if slot.startswith("rare_"):  # mentioned in passing: these supply words heard only once
            return choose(self.rng, words)
        if slot not in self.in_focus:
            # Whole numbers, so that the last bit of a platform's pow() changes nothing.
            weights = [round(1e5 / (rank + 2) ** ZIPF_EXPONENT) for rank in range(len(words))]
            self.in_focus[slot] = choose(self.rng, words, weights)
        return self.in_focus[slot]


def talk(lexicon: ConfigParser, patterns: ConfigParser) -> Iterator[list[str]]:
    """Utterances without end, as spellings."""
    rng = Random(SEED)
    topics = patterns.sections()
    shares = [patterns.getint(topic, "share") for topic in topics]
    while True:
        topic = choose(rng, topics, shares)
        episode = Episode(rng, lexicon[topic], patterns[topic])
        utterance = episode.fill("opening").split()
        for _ in range(SHORTEST_EPISODE + int(rng.random() * EPISODE_SPREAD)):
            yield utterance
            if rng.random() >= SAME_UTTERANCE:
                utterance = episode.say()


def with_an(utterance: list[str], pronunciations: dict[str, Word]) -> list[str]:
    """The same words, but for "an" in the place of "a" before a vowel."""
    vowel_next = [is_vowel(pronounce(word, pronunciations)[0][0]) for word in utterance[1:]]
    pairs = zip(utterance, [*vowel_next, False], strict=True)
    return ["an" if word == "a" and vowel else word for word, vowel in pairs]


def transcribe(utterance: list[str], pronunciations: dict[str, Word]) -> str:
    """One line of wordseg's tagged format."""
    words = [pronounce(spelling, pronunciations) for spelling in utterance]
    return " ".join(
        "".join(" ".join(syllable) + " ;esyll " for syllable in word) + ";eword" for word in words
    )


def spell(word: str) -> str:
    """A word of the patterns, such as hop+ing, as it is written."""
    word = IRREGULAR_SPELLINGS.get(word, word)
    for pattern, replacement in SPELLING_RULES.items():
        word = re.sub(pattern, replacement, word)
    return word


def generate() -> dict[str, str]:
    """The text of each file, by its name."""
    lexicon = read_topics("lexicon.txt")
    pronunciations = read_pronunciations(lexicon)
    said = islice(talk(lexicon, read_topics("patterns.txt")), UTTERANCES)
    utterances = [with_an(utterance, pronunciations) for utterance in said]
    return {
        "nursery.txt": "".join(transcribe(each, pronunciations) + "\n" for each in utterances),
        "spelling.txt": "".join(" ".join(map(spell, each)) + "\n" for each in utterances),
    }


if __name__ == "__main__":
    for name, text in generate().items():
        (HERE / name).write_text(text, encoding="utf-8", newline="\n")
