"""The transforms that bring in a second stream: join and mix."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Annotated

import msgspec
import numpy as np

from streamseg import limits
from streamseg.arrays import Ints
from streamseg.corpus.corpus import About, Corpus
from streamseg.corpus.identity import Coded, as_field, labels_of, row_of
from streamseg.corpus.inventories import in_inventory, merged, vowel_flags
from streamseg.corpus.settings import CorpusSettings
from streamseg.corpus.speech import Inventory
from streamseg.corpus.storage.order import places_of
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError
from streamseg.stimuli.derived import Seed, Seeds, derived, reordered, with_notes
from streamseg.stimuli.languages import Language
from streamseg.stimuli.transforms import Amount, BaseTransform, Simple


class Merge(BaseTransform, frozen=True, kw_only=True):
    """Names the second stream: a corpus or a language, and what is done to it alone."""

    corpus: CorpusSettings | None = None
    language: Language | None = None
    transforms: Annotated[tuple[Simple, ...], msgspec.Meta(max_length=limits.TRANSFORMS)] = ()

    def __post_init__(self) -> None:
        if (self.corpus is None) == (self.language is None):
            raise InputError("join and mix take either a corpus or a language. Give one of them.")


class Join(Merge, frozen=True, kw_only=True):
    def apply(self, first: Corpus, second: Corpus, seeds: Seeds) -> Corpus:
        about = _about_both(first.about, second.about, ", then ")
        if first.about.length and second.about.inventory.symbols:
            place = f"{second.about.name} is joined on to {first.about.length:,} utterances."
            about = with_notes(about, place)

        def chunks() -> Iterator[Utterances]:
            for chunk in chain(*_recoded(first, second, about)):
                # What standard input leaves out is known only as it is read.
                _add_up_omissions(about, first.about, second.about)
                yield chunk

        return derived(about, chunks, first, second)


class Mix(Merge, frozen=True, kw_only=True):
    share: Annotated[float, msgspec.Meta(gt=0, lt=1)] | None = None
    """The second stream's share of the utterances; None is all of both."""
    turn: Amount = 1
    """So many utterances of one stream stay together."""

    def apply(self, first: Corpus, second: Corpus, seeds: Seeds) -> Corpus:
        about = _about_both(first.about, second.about, " mixed with ")
        one, other = first.counted("mix"), second.counted("mix")
        order = self.order(one, other, seeds.next("mix"))
        if unheard := one + other - len(order):
            note = f"The mix ends when one stream does; {unheard:,} utterances go unheard."
            about = with_notes(about, note)
        first, second = (Corpus(e.about, partial(e.in_advance, "mix")) for e in (first, second))
        places = places_of(order, one + other)
        del order
        return reordered(about, chain(*_recoded(first, second, about)), places)

    def counts(self, first: int, second: int) -> Ints:
        """How many utterances are heard of streams of these lengths."""
        if self.share is None:
            return np.array([first, second])
        shares = np.array([1 - self.share, self.share])
        total = first / shares[0]
        total = total if total * self.share <= second else second / self.share
        counts: Ints = np.rint(shares * total).astype(np.int64)
        if not counts.all():
            raise InputError(f"mix: share={self.share} leaves no utterance of one stream.")
        return counts

    def order(self, first: int, second: int, seed: Seed) -> Ints:
        """Which utterances are heard when, if streams of these lengths are laid end to end."""
        counts = self.counts(first, second)
        # Deal out the turns at random. Each stream keeps its own order.
        speakers = np.repeat([0, 1], -(-counts // self.turn))
        np.random.default_rng(seed).shuffle(speakers)
        places = [
            np.flatnonzero(speakers == speaker)[np.arange(count) // self.turn]
            for speaker, count in enumerate(counts)
        ]
        order = np.argsort(np.concatenate(places), kind="stable")
        return np.where(order < counts[0], order, order - counts[0] + first)


def unheard(corpus: Corpus) -> Corpus:
    """A stream that is never reached. It keeps its length, and adds nothing to a join or a mix."""

    def blank(size: int) -> Utterances:
        units, ends = np.zeros(size, np.int32), np.ones(size, bool)
        return Utterances(units, np.arange(size + 1), ends, durations=np.zeros(size))

    about = About(corpus.about.name, Inventory(()), corpus.about.length)
    return derived(about, lambda: (blank(len(chunk)) for chunk in corpus.chunks()), corpus)


def as_language(corpus: Corpus, name: str) -> Corpus:
    """With all its utterances labelled as this language."""

    def relabel(row: str) -> str:
        return row_of(labels_of(row)._replace(language=as_field(name)))

    def chunks() -> Iterator[Utterances]:
        for chunk in corpus.chunks():
            labels = chunk.labels or Coded.constant("", len(chunk))
            yield chunk.replace(labels=labels.rewritten(relabel))

    return derived(corpus.about, chunks, corpus)


def _about_both(first: About, second: About, link: str) -> About:
    length = first.length and second.length and first.length + second.length
    for one, other in ((first, second), (second, first)):
        if not other.inventory.symbols:
            alone = msgspec.structs.replace(one, length=length)
            return with_notes(alone, f"None of {other.name} is heard.")
    if first.inventory.unit != second.inventory.unit:
        raise InputError(
            f"{first.name} is in {first.inventory.unit}s and {second.name} in "
            f"{second.inventory.unit}s. Joined or mixed streams need the same kind of unit."
        )
    digests = "".join(about.sha256 or "" for about in (first, second))
    both = About(
        name=f"{first.name}{link}{second.name}",
        inventory=merged(first.inventory, second.inventory),
        length=length,
        sha256=hashlib.sha256(digests.encode()).hexdigest() if digests else None,
        citation=" ".join(dict.fromkeys([first.citation, second.citation])).strip(),
        synthetic=first.synthetic or second.synthetic,
        label=_label_of_both(first, second),
        gold_syllables=first.gold_syllables or second.gold_syllables,
        files=tuple(dict.fromkeys(first.files + _file_names(second, first))),
        notes=tuple(dict.fromkeys([*first.notes, *second.notes, *inventory_notes(first, second)])),
    )
    _add_up_omissions(both, first, second)
    return both


def _label_of_both(first: About, second: About) -> str:
    labels = [about.label.removeprefix("partly ") for about in (first, second)]
    wholly = all(about.synthetic and about.label in labels for about in (first, second))
    return "partly " * (not wholly) + max(labels, key=len)


def _file_names(second: About, first: About) -> tuple[str, ...]:
    """The same files under other names are still the same, which matters to a holdout."""
    same = second.sha256 and (second.sha256, len(second.files)) == (first.sha256, len(first.files))
    return first.files if same else second.files


def _add_up_omissions(both: About, first: About, second: About) -> None:
    for name in ("left_out", "unknown_words"):
        counts = Counter(getattr(first, name)) + Counter(getattr(second, name))
        getattr(both, name).update(counts.most_common())


def inventory_notes(first: About, second: About) -> Iterator[str]:
    """How far the streams are made of the same units, and what taking them as one loses."""
    one, other = first.inventory, second.inventory
    units = f"{one.unit}s"
    if shared := len(set(one.symbols) & set(other.symbols)):
        yield (
            f"The streams share {shared:,} {units}, of {len(one.symbols):,} in the first and "
            f"{len(other.symbols):,} in the second."
        )
    else:
        yield (
            f"WARNING: the streams share NO {units}, so nothing learnt from one applies to the "
            "other. If they should share some, write both in one alphabet."
        )
    theirs = vowel_flags(other)
    if disputed := [
        unit for unit, is_so in vowel_flags(one).items() if theirs.get(unit, is_so) != is_so
    ]:
        yield f"Vowels in one stream only, and taken as in {first.name}: {' '.join(disputed[:20])}."
    if shared and one.alphabet != other.alphabet:
        yield "The streams' alphabets differ. Units that are written alike count as one."
    if one.stressed != other.stressed:
        yield "Only one of the streams has stress, so none is heard."


def _recoded(first: Corpus, second: Corpus, both: About) -> list[Iterator[Utterances]]:
    """Each stream's chunks, with units and files numbered as in `both`."""
    file_of = {name: file for file, name in enumerate(both.files)}

    def chunks(corpus: Corpus, names: tuple[str, ...]) -> Iterator[Utterances]:
        if corpus.about.inventory.symbols:
            corpus = in_inventory(corpus, both.inventory)
        files = np.array([*map(file_of.__getitem__, names), -1])  # -1 stays -1
        for chunk in corpus.chunks():
            yield chunk.replace(files=None if chunk.files is None else files[chunk.files])

    return [
        chunks(first, first.about.files),
        chunks(second, _file_names(second.about, first.about)),
    ]
