"""Placing each word's morphemes among its phones.

A %mor tier names morphemes, as in `look -PRESP`, but not their sounds. The corpus itself gives
those: a stem sounds as it does where it is a word, and an affix is what is left beside such stems.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from streamseg.corpus.identity import WordType, row_of, word_type

Phones = tuple[str, ...]
Forms = dict[str, set[Phones]]
"""By morpheme, the ways in which it is said."""
ATTESTING_WORDS = 2
"""So many different words must show a form of an affix for it to place others."""
MOST_MORPHEMES = 8


def with_pieces(rows: Sequence[str], tokens: Sequence[int]) -> list[str]:
    """A table of words that are said so often, with the `pieces` of those whose morphemes can be
    placed in just one way."""
    types = [*map(word_type, rows)]
    forms = _stems(types, tokens)
    forms |= _affixes(types, forms)
    return [row_of(word._replace(pieces=_pieces(word, forms))) for word in types]


def _parts(word: WordType) -> list[str]:
    """Stems go by their spelling, and affixes and clitics keep their marks."""
    return [part.lstrip("+").lower() for part in word.morphemes.split()]


def _is_affix(part: str) -> bool:
    return part.startswith(("-", "~")) or part.endswith(("#", "$"))


def _stems(types: Sequence[WordType], counts: Sequence[int]) -> Forms:
    """Each word's commonest form alone, as a clipped one, such as `d` for `do`, would mislead."""
    tokens: dict[str, Counter[Phones]] = defaultdict(Counter)
    for word, heard in zip(types, counts, strict=True):
        if form := tuple(word.phones.split()):
            tokens[word.spelling][form] += heard
    return {word: {max(sorted(said), key=said.__getitem__)} for word, said in tokens.items()}


def _affixes(types: Sequence[WordType], stems: Forms) -> Forms:
    seen = Counter[tuple[str, Phones]]()
    for phones, parts in {(tuple(word.phones.split()), tuple(_parts(word))) for word in types}:
        if len(parts) == 2 and sum(map(_is_affix, parts)) == 1:
            affix = int(_is_affix(parts[1]))
            for size, _ in _splits(phones, parts, stems, affix):
                seen[parts[affix], phones[size:] if affix else phones[:size]] += 1
    forms: Forms = {}
    for (part, form), words in seen.items():
        if words >= ATTESTING_WORDS:
            forms.setdefault(part, set()).add(form)
    return forms


def _pieces(word: WordType, forms: Forms) -> str:
    phones, parts = tuple(word.phones.split()), _parts(word)
    if len(parts) == 1:
        return str(len(phones))
    if not 1 < len(parts) <= MOST_MORPHEMES:
        return ""
    # One morpheme may sound new, as a stem does that is never a word, if the rest leave no choice.
    ways = set(_splits(phones, parts, forms, None))
    ways = ways or {way for new in range(len(parts)) for way in _splits(phones, parts, forms, new)}
    if len(ways) > 1:
        ways = {way for way in ways if _keeps_stem_lengths(way, parts, forms)}
    ways = ways or set(_before_clitic(phones, parts, forms))
    return " ".join(map(str, *ways)) if len(ways) == 1 else ""


def _before_clitic(phones: Phones, parts: Sequence[str], forms: Forms) -> Iterator[tuple[int, ...]]:
    """A stem's last phone may change before a clitic, as in `don't` and `you're`."""
    if len(parts) == 2 and parts[1].startswith("~"):
        for form in forms.get(parts[0], ()):
            if 1 < len(form) < len(phones) and phones[: len(form) - 1] == form[:-1]:
                yield len(form), len(phones) - len(form)


def _keeps_stem_lengths(sizes: tuple[int, ...], parts: Sequence[str], forms: Forms) -> bool:
    stems = ((size, part) for size, part in zip(sizes, parts, strict=True) if not _is_affix(part))
    return all(size in map(len, forms.get(part, ())) for size, part in stems)


def _splits(
    phones: Phones, parts: Sequence[str], forms: Forms, new: int | None
) -> Iterator[tuple[int, ...]]:
    """Each way to give the parts known forms, as their lengths. The part at `new` may have any."""
    if not parts:
        yield from [()] * (not phones)
        return
    known = (len(form) for form in forms.get(parts[0], ()) if form and phones[: len(form)] == form)
    for size in range(1, len(phones) + 1) if new == 0 else known:
        later = None if new is None else new - 1
        yield from ((size, *rest) for rest in _splits(phones[size:], parts[1:], forms, later))
