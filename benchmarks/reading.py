"""Made-up corpora in every format, and the peak memory of whole commands on very long ones.

The corpora have a seeded Zipfian vocabulary. A case names a format and some commands, as in
`prepared:segment,score`.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate, chain, islice, pairwise
from multiprocessing import get_context
from pathlib import Path

import msgspec
import numpy as np
from measuring import STREAMSEG, measure, print_table

from streamseg.corpus.settings import CorpusSettings

Word = tuple[tuple[str, ...], ...]
"""Syllables of phones."""

CONSONANTS, VOWELS = "bdfgklmnprstvz", "aeiou"
IPA = dict(zip(CONSONANTS + VOWELS, [*"bdfɡklmŋpɹsθvʒ", "aɪ", "ɛ", "iː", "oʊ", "ʊ"], strict=True))
ARPABET = dict(zip(IPA, [*CONSONANTS.upper(), "AA1", "EH0", "IY0", "OW1", "UW2"], strict=True))
RECORDING_UTTERANCES = 500


def vocabulary(utterances: int) -> list[Word]:
    """It grows with the corpus, as real ones do: 30,000 words for a million utterances."""
    rng = np.random.default_rng(0)

    def syllable() -> tuple[str, ...]:
        onset, coda = (CONSONANTS[i] for i in rng.integers(len(CONSONANTS), size=2))
        return (onset, VOWELS[rng.integers(len(VOWELS))], coda)[: rng.integers(2, 4)]

    size = int(30 * utterances**0.5)
    return [
        tuple(syllable() for _ in range(1 + (rank > 100) + (rank % 7 == 6))) for rank in range(size)
    ]


def lines(utterances: int, write: Callable[[Word], str]) -> Iterator[str]:
    """Utterances of four words on average, the same whatever the notation."""
    words = [write(word) for word in vocabulary(utterances)]
    rng, weights = np.random.default_rng(1), 1 / np.arange(1, len(words) + 1)
    for start in range(0, utterances, 10_000):
        ends = np.cumsum(1 + rng.poisson(3, min(10_000, utterances - start))).tolist()
        said = [words[i] for i in rng.choice(len(words), ends[-1], p=weights / weights.sum())]
        yield from (" ".join(said[first:last]) for first, last in pairwise([0, *ends]))


def _save(path: Path, text: Iterator[str]) -> str:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in text)
    return str(path)


def _spelled(word: Word) -> str:
    return "".join(map("".join, word))


def _ipa(word: Word) -> str:
    return " ".join(IPA[phone] for syllable in word for phone in syllable)


def tagged(folder: Path, size: int) -> CorpusSettings:
    def write(word: Word) -> str:
        return "".join(f"{_ipa((syllable,))} ;esyll " for syllable in word) + ";eword"

    return CorpusSettings(source=_save(folder / "tagged.txt", lines(size, write)))


def syllables(folder: Path, size: int) -> CorpusSettings:
    return tagged(folder, size).replace(unit="syllable", syllabify="word")


def syllables_across_words(folder: Path, size: int) -> CorpusSettings:
    return tagged(folder, size).replace(unit="syllable", syllabify="utterance")


def characters_and_stress(folder: Path, size: int) -> CorpusSettings:
    stress = _save(folder / "stress.txt", lines(size, lambda word: "2" * len(_spelled(word))))
    return CorpusSettings(source=_save(folder / "plain.txt", lines(size, _spelled)), stress=stress)


def dotted(folder: Path, size: int) -> CorpusSettings:
    def write(word: Word) -> str:
        return "|".join(".".join(map(ARPABET.__getitem__, syllable)) for syllable in word)

    return CorpusSettings(source=_save(folder / "dotted.txt", lines(size, write)))


def prepared(folder: Path, size: int) -> CorpusSettings:
    gold = _save(folder / "gold.txt", lines(size, lambda word: _ipa(word).replace(" ", "")))
    return CorpusSettings(source=_save(folder / "prepared.txt", lines(size, _ipa)), gold=gold)


def table(folder: Path, size: int) -> CorpusSettings:
    def rows() -> Iterator[str]:
        yield "id,phonemized_utterance,target_child_age"
        for row, line in enumerate(lines(size, lambda word: f"{_ipa(word)} WORD_BOUNDARY")):
            yield f"{row},{line},{row // RECORDING_UTTERANCES * 7 % 360 / 10}"

    return CorpusSettings(source=_save(folder / "table.csv", rows()))


def table_with_glosses(folder: Path, size: int) -> CorpusSettings:
    sounds = lines(size, lambda word: f"{_ipa(word)} WORD_BOUNDARY")
    rows = map("{},{},MOT".format, sounds, lines(size, _spelled))
    return CorpusSettings(source=_save(folder / "table.csv", chain(["ipa,gloss,speaker"], rows)))


def text(folder: Path, size: int) -> CorpusSettings:
    sentences = (f"{line.capitalize()}." for line in lines(size, _spelled))
    return CorpusSettings(source=_save(folder / "text.txt", sentences))


def chat(folder: Path, size: int) -> CorpusSettings:
    """A folder of timed recordings with %mor tiers, and a dictionary."""
    said = lines(size, _spelled)

    def recording(number: int) -> Iterator[str]:
        yield "@UTF8\n@Begin\n@Participants:\tCHI Target_Child, MOT Mother"
        yield f"@ID:\teng|made|CHI|1;{number % 12:02}.01||||Target_Child|||"
        for second, line in enumerate(islice(said, RECORDING_UTTERANCES)):
            yield f"*MOT:\t{line} . \x15{second}000_{second}900\x15\n%mor:\t{line} ."
        yield "@End"

    for number in range(-(-size // RECORDING_UTTERANCES)):
        _save(folder / f"{number}.cha", recording(number))
    entries = (
        f"{_spelled(word).upper()}  {' '.join(map(ARPABET.__getitem__, _spelled(word)))}"
        for word in vocabulary(size)
    )
    return CorpusSettings(source=str(folder), pronunciations=_save(folder / "words.dict", entries))


def childes_db(folder: Path, size: int, tokens: bool = False) -> CorpusSettings:
    """Utterances or tokens, with as many other columns as the database has."""
    header = "speaker_code,speaker_role,target_child_id,target_child_age,media_start,media_unit"
    others = ",unused" * 15

    def rows() -> Iterator[str]:
        order = "utterance_id,token_order" if tokens else "utterance_order,num_tokens"
        yield f"gloss,transcript_id,{order},{header}{others}"
        for row, line in enumerate(lines(size, _spelled)):
            recording, second = divmod(row, RECORDING_UTTERANCES)
            context = f"MOT,Mother,1,{recording % 30},{second}.25,s{others}"
            for place, gloss in enumerate(line.split() if tokens else [line]):
                yield f"{gloss},{recording},{row},{place},{context}"

    return CorpusSettings(source=_save(folder / "table.csv", rows()))


def childes_db_tokens(folder: Path, size: int) -> CorpusSettings:
    return childes_db(folder, size, tokens=True)


def childproject(folder: Path, size: int) -> CorpusSettings:
    header = "segment_onset,speaker_id,speaker_type,addressee,transcription"
    rows = (f"{row}000,FA1,FEM,T,{line} [!]." for row, line in enumerate(lines(size, _spelled)))
    return CorpusSettings(source=_save(folder / "table.csv", chain([header], rows)))


def _in_recordings(said: Iterator[str], each: int) -> Iterator[tuple[int, list[str]]]:
    return enumerate(iter(lambda: list(islice(said, each)), []))


def textgrid(folder: Path, size: int, each: int = RECORDING_UTTERANCES) -> CorpusSettings:
    """A folder in the long form. A phone lasts a tenth of a second, and a pause a second."""

    def tier(name: str, spans: list[tuple[str, int]]) -> Iterator[str]:
        edges = [edge / 10 for edge in accumulate((length for _, length in spans), initial=0)]
        yield f'    item [1]:\n        class = "IntervalTier"\n        name = "{name}"'
        yield f"        xmin = 0\n        xmax = {edges[-1]}"
        yield f"        intervals: size = {len(spans)}"
        for index, (label, _) in enumerate(spans):
            yield f"        intervals [{index + 1}]:\n{' ' * 12}xmin = {edges[index]}"
            yield f'{" " * 12}xmax = {edges[index + 1]}\n{" " * 12}text = "{label}"'

    header = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 1e9'
    for number, said in _in_recordings(lines(size, _spelled), each):
        labels = [word for line in said for word in [*line.split(), ""]]
        words = tier("words", [(word, len(word) or 10) for word in labels])
        sounds = ([(IPA[letter], 1) for letter in word] or [("", 10)] for word in labels)
        phones = tier("phones", list(chain.from_iterable(sounds)))
        opening = [header, "tiers? <exists>\nsize = 2\nitem []:"]
        _save(folder / f"{number}.TextGrid", chain(opening, words, phones))
    return CorpusSettings(source=str(folder))


def textgrid_for_each_line(folder: Path, size: int) -> CorpusSettings:
    return textgrid(folder, size, 1)


def elan(folder: Path, size: int) -> CorpusSettings:
    def annotation(kind: str, attributes: str, value: str) -> str:
        opening, inside = f"<{kind} {attributes}>", f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>"
        return "\n            ".join(
            ["<ANNOTATION>", opening, inside, f"</{kind}>", "</ANNOTATION>"]
        )

    def recording(said: list[str]) -> Iterator[str]:
        yield '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT>\n<TIME_ORDER>'
        for slot in range(2 * len(said)):
            yield f'<TIME_SLOT TIME_SLOT_ID="t{slot}" TIME_VALUE="{900 * slot}"/>'
        yield '</TIME_ORDER>\n<TIER TIER_ID="FA1">'
        for n, line in enumerate(said):
            slots = f'TIME_SLOT_REF1="t{2 * n}" TIME_SLOT_REF2="t{2 * n + 1}"'
            yield annotation("ALIGNABLE_ANNOTATION", f'ANNOTATION_ID="a{n}" {slots}', f"{line}.")
        yield '</TIER>\n<TIER TIER_ID="xds@FA1" PARENT_REF="FA1">'
        for n in range(len(said)):
            yield annotation("REF_ANNOTATION", f'ANNOTATION_ID="x{n}" ANNOTATION_REF="a{n}"', "C")
        yield "</TIER>\n</ANNOTATION_DOCUMENT>"

    for number, said in _in_recordings(lines(size, _spelled), RECORDING_UTTERANCES):
        _save(folder / f"{number}.eaf", recording(said))
    return CorpusSettings(source=str(folder))


READERS = {
    make.__name__: make
    for make in (
        *(tagged, characters_and_stress, dotted, prepared, table, table_with_glosses, text, chat),
        *(childes_db, childes_db_tokens, childproject, textgrid, textgrid_for_each_line, elan),
        *(syllables, syllables_across_words),
    )
}
CASES = (
    *("prepared:run,segment,score", "chat:run,python,convert"),
    *("tagged:log,syllables,shuffled,convert", "characters_and_stress:run", "dotted:run"),
    *("text:run", "table", "childes_db:run"),
)


def _commands(settings: CorpusSettings, folder: Path) -> dict[str, list[object]]:
    """`tp` stands for the learners, as it hardly grows. `score` needs `segment` before it."""
    given = msgspec.to_builtins(settings)
    source, answers = given.pop("source"), folder / "answers.txt"
    flags = [part for name, value in given.items() for part in (f"--{name}", value)]
    run = [*STREAMSEG, "run", "--corpus", source, *flags, "--learner", "tp"]
    call = f"import streamseg; streamseg.run(corpus={source!r}, learners='tp', **{given!r})"
    return {
        "run": run,
        "log": [*run, "--log", folder / "run.log", "--json"],
        "syllables": [*run, "--unit", "syllable"],
        "shuffled": [sys.executable, "-c", f"{call[:-1]}, transforms=['shuffle'])"],
        "holdout": [*run, "--holdout", 0.1],
        "python": [sys.executable, "-c", call],
        "convert": [*STREAMSEG, "corpus", "convert", source, folder / "converted.txt", *flags],
        "segment": [*STREAMSEG, "segment", source, "--learner", "tp", "--out", answers],
        "score": [*STREAMSEG, "score", settings.gold, answers, "--prepared", source],
    }


def rows(cases: list[str], size: int) -> Iterator[list[str]]:
    for case in cases:
        reader, _, names = case.partition(":")
        with tempfile.TemporaryDirectory() as folder:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:  # to keep this one small
                settings = process.submit(READERS[reader], Path(folder), size).result()
            for name in (names or "run,convert").split(","):
                cost = measure(_commands(settings, Path(folder))[name])
                yield [f"{reader}: `{name}`", f"{cost.megabytes:,.0f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--size", type=int, default=4_000_000, help="utterances")
    options = parser.parse_args()
    print_table("Very long files", ["Format and command", "MB"], rows(options.cases, options.size))
