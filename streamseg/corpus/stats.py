"""The counts and lengths of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, compress

import msgspec
import numpy as np

from streamseg.arrays import Ints
from streamseg.corpus.ages import MONTH
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.identity import word_type
from streamseg.corpus.legible import parted
from streamseg.corpus.phonology.syllables import edges_of, runs
from streamseg.corpus.storage.pieces import parts
from streamseg.corpus.utterances import Utterances
from streamseg.durations import format_age

COMMONEST_WORDS = 10
SHOWN_SYMBOLS = 100


class Stats(msgspec.Struct, frozen=True):
    name: str
    title: str
    synthetic: bool
    files: int
    utterances: int
    words: int
    word_types: int
    units: int
    unit_types: int
    unit: str
    alphabet: str | None
    symbols: tuple[str, ...]
    vowels: tuple[str, ...] | None
    stressed: bool
    syllables: int | None
    units_per_utterance: float
    words_per_utterance: float
    units_per_word: float
    longest_utterance: int
    longest_word: int
    one_word_utterances: int
    age_months: tuple[float, float] | None
    """The youngest and the oldest age."""
    without_age: int
    timed: int
    """How many utterances have a time mark."""
    commonest_words: dict[str, int]
    shown_words: dict[str, str]
    """Each of those for people to read: its usual spellings, if known, and then its units."""
    left_out: dict[str, int]
    unknown_words: dict[str, int]
    notes: tuple[str, ...]
    citation: str
    sha256: str | None

    def printed(self, as_json: bool) -> list[str]:
        """The lines of `corpus stats`."""
        if as_json:
            return [msgspec.json.encode(self).decode()]
        rows = self.rows()
        width = max(map(len, rows))
        return [*(f"{heading:{width}}  {text}" for heading, text in rows.items()), *self.notes]

    def rows(self) -> dict[str, str]:
        """The figures in words, under headings."""
        units = f"{self.unit}s"
        rows = {
            "corpus": self.title,
            "files": f"{self.files:,}",
            "utterances": f"{self.utterances:,} ({self.one_word_utterances:,} of one word)",
            "words": f"{self.words:,} ({self.word_types:,} types)",
            "syllables": "" if self.syllables is None else f"{self.syllables:,}",
            units: f"{self.units:,} ({self.unit_types:,} types)",
            "utterance length": f"{self.words_per_utterance:.2f} words, "
            f"{self.units_per_utterance:.2f} {units} (longest {self.longest_utterance:,})",
            "word length": f"{self.units_per_word:.2f} {units} (longest {self.longest_word:,})",
            "alphabet": self.alphabet or "unknown",
            "symbols": _some(self.symbols),
            "vowels": "unknown" if self.vowels is None else _some(self.vowels),
            "stress": "yes" if self.stressed else "no",
            "ages": "",
            "time marks": f"{self.timed:,} utterances" if self.timed else "",
            "commonest words": _counted(
                {self.shown_words[word]: n for word, n in self.commonest_words.items()}
            ),
            "left out": f"{sum(self.left_out.values()):,} utterances",
            **{f"  {reason}": f"{count:,}" for reason, count in self.left_out.items()},
            "unknown words": _counted(self.unknown_words),
            "cite": self.citation,
        }
        if self.age_months:
            rows["ages"] = " to ".join(format_age(months * MONTH) for months in self.age_months)
            rows["ages"] += f" ({self.without_age:,} utterances have none)" * bool(self.without_age)
        return {heading: text for heading, text in rows.items() if text}


def _some(symbols: tuple[str, ...]) -> str:
    return " ".join(symbols[:SHOWN_SYMBOLS]) + " ..." * (len(symbols) > SHOWN_SYMBOLS)


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{word} ({count:,})" for word, count in counts.items())


def stats_of(corpus: Corpus) -> Stats:
    about, inventory, utterances = corpus.about, corpus.about.inventory, corpus.counted("counting")
    words, counts = Counter[bytes](), Counter[str]()
    longest, ages, tokens = 0, list[float](), np.zeros(1, np.int64)
    for part in chain.from_iterable(map(parts, corpus.chunks())):
        edges = edges_of(part.gold)
        words.update(runs(part.units, edges[:-1], edges[1:]))
        counts.update(_counts(part, edges))
        if part.words:  # a corpus that was read has one table of them
            tokens = tokens + np.bincount(part.words[part.gold].codes, None, len(part.words.rows))
        longest = max(longest, int(part.lengths.max()))
        if part.ages is not None and not np.isnan(part.ages).all():
            ages += np.nanmin(part.ages), np.nanmax(part.ages)
    commonest, shown = Counter[str](), {}
    spellings = _spellings(part.words.rows, tokens.tolist()) if part.words else {}
    for word, count in words.most_common(COMMONEST_WORDS):
        symbols = [inventory.symbols[unit] for unit in np.frombuffer(word, np.int32).tolist()]
        commonest[text := "".join(symbols)] += count
        usual = [each for each, n in spellings.get(text, Counter()).most_common() if n > count / 20]
        spelled = "/".join(usual) if usual != [text] else ""
        shown[text] = f"“{spelled}” " * bool(spelled) + parted(symbols, inventory)
    said, units = words.total(), counts["units"]
    flags = inventory.vowels
    vowels = None if flags is None else tuple(compress(inventory.symbols, flags))
    return Stats(
        name=about.name,
        title=about.title,
        synthetic=about.synthetic,
        files=len(about.files),
        utterances=utterances,
        words=said,
        word_types=len(words),
        units=units,
        unit_types=len(inventory.symbols),
        unit=inventory.unit,
        alphabet=inventory.alphabet,
        symbols=inventory.symbols,
        vowels=vowels,
        stressed=inventory.stressed,
        syllables=counts.get("syllables"),
        units_per_utterance=units / utterances,
        words_per_utterance=said / utterances,
        units_per_word=units / said,
        longest_utterance=longest,
        longest_word=max(map(len, words)) // part.units.itemsize,
        one_word_utterances=counts["one word"],
        age_months=(_months(min(ages)), _months(max(ages))) if ages else None,
        without_age=utterances - counts["aged"],
        timed=counts["timed"],
        commonest_words=dict(commonest),
        shown_words=shown,
        left_out=about.left_out,
        unknown_words=about.unknown_words,
        notes=about.notes,
        citation=about.citation,
        sha256=about.sha256,
    )


def _spellings(rows: Sequence[str], tokens: list[int]) -> dict[str, Counter[str]]:
    """By its phones, how often a word is spelled in each way."""
    spellings = defaultdict[str, Counter[str]](Counter)
    for word, count in zip(map(word_type, rows), tokens, strict=True):
        if word.spelling:
            spellings[word.phones.replace(" ", "")][word.spelling] += count
    return spellings


def _counts(part: Utterances, words: Ints) -> dict[str, int]:
    """`words` is where each starts. What the corpus does not know is not counted."""
    flags = {
        "one word": np.diff(np.searchsorted(words, part.offsets)) == 1,
        "syllables": part.syllables,
        "aged": None if part.ages is None else ~np.isnan(part.ages),
        "timed": None if part.time_marks is None else np.isfinite(part.time_marks),
    }
    counts = {name: int(each.sum()) for name, each in flags.items() if each is not None}
    return counts | {"units": len(part.units)}


def _months(days: float) -> float:
    return round(float(days) / MONTH, 9)
