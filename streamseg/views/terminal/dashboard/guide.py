"""The pages that `?` shows: what each thing on the dashboard means."""

import inspect
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from rich.text import Text

from streamseg.corpus.legible import BETWEEN_UNITS
from streamseg.learners import registry
from streamseg.log.records import Entrant, Header
from streamseg.views.terminal.bars import BARS
from streamseg.views.terminal.cuts import GAPS, GOLD, SPELLING
from streamseg.views.terminal.dashboard.layout import HEADING
from streamseg.views.text import plain
from streamseg.views.wording import block_size, marks_explained

TERM_CELLS = 17
Terms = dict[str, str]

_ALPHABETS = {
    "ipa": "The sounds are written in the International Phonetic Alphabet.",
    "arpabet": "The sounds are written in ARPAbet, in which kitty is K·IH·T·IY.",
    "br": "The sounds are written with one character each, as in the Bernstein Ratner corpus, "
    "where the kitty is D6 kIti.",
    "letters": "Ordinary letters stand in for the sounds.",
    None: "streamseg does not recognise the symbols, which most learners do not mind.",
}
_SCORES = {
    "last N": "The scores are for the last N utterances, or for the last block that has ended. A "
    "dash means that there was nothing to count.",
    "F": "F is 100% if a learner finds all the true ones and no others. It combines precision "
    "(the share of its finds that are right) with recall (the share of the true ones found).",
    "word F": "This counts words. A word is found if both its edges are cut, and nothing between.",
    "boundary F": "This counts the boundaries between words, but not the ends of utterances.",
    "lexicon F": "This counts each distinct word once, however often it was said.",
    "false cuts": "This is the share of gaps inside words that were cut (oversegmentation).",
    "misses": "This is the share of true boundaries that were not cut (undersegmentation).",
    BARS: "The learning curve has a bar for each block's word F, from 0% to 100%. When there are "
    "too many blocks, neighbours are averaged.",
}
_UTTERANCE = {
    "Utterance N": "This is the latest utterance. The first one is number 0.",
    SPELLING: "This is how it is written, if the corpus says. Learners never see it.",
    GOLD: "These are its true words, which are called gold. Learners hear only the sounds.",
    f"{GAPS[True, True].sign} (green)": "Here is a true boundary, and the learner cut it.",
    f"{GAPS[False, True].sign} (yellow)": "Here is a true boundary that the learner missed.",
    f"{GAPS[True, False].sign} (red)": "Here the learner cut inside a word.",
    BETWEEN_UNITS: "This is no cut. It keeps the sounds of a word apart, where some are written "
    "with several letters. Spaces only line the words up.",
    "…": "There is more than fits. While you pause, a long utterance is folded if there is room.",
}
_WORDS = {
    "Words found": "Until some learner has reported words in its memory, these are the words that "
    "each has lately cut out most often.",
    "Words in memory": "At the end of each block, learners report how many words they know in "
    "all, and the strongest (for most, the commonest). One that stores no words has no line.",
    "“spelling”": "This is given if the sounds match true words that were said lately.",
}
_CUES = {
    "weight": "A cue is one kind of hint that a word ends here, and the cues vote. A cue's weight "
    "says how far it is trusted. Its bar runs from 0 to 1. Weights come at the end of each block.",
    "predictability": "The next sound is hard to predict from those before it (P in `cues=`).",
    "variety": "Many different sounds have been heard next to these.",
    "utterance edges": "These sounds often end or begin an utterance (U).",
    "known words": "A word that the learner knows ends or begins here (W).",
    "word edges": "These sounds often end or begin the words that it knows (T).",
    "stress": "The pattern of stress is like that at the edges of utterances or words (S).",
}
_KEYS = {
    "space": "Pause, or go on. No key changes any result.",
    "n": "Hear the next utterance, and pause.",
    "b": "Hear the rest of the block, and pause.",
    "+ and -": "Double or halve the speed. At 20x, 20 seconds of speech pass each second. From "
    "full speed, - slows the run down.",
    "ctrl-c": "Stop, and print the scores so far.",
}


def guide_pages(header: Header, width: int, height: int) -> list[list[Text]]:
    """No entry is split between pages, unless it is longer than one."""
    pages: list[list[Text]] = [[]]
    for entry in _entries(header, width):
        if pages[-1] and len(pages[-1]) + len(entry) > height:
            pages.append([])
        for line in entry:
            if len(pages[-1]) >= height:
                pages.append([])
            pages[-1].append(line)
    return pages


def _entries(header: Header, width: int) -> Iterator[list[Text]]:
    topics = {"The top lines": _stream(header), "Learners": _learners(header), "Scores": _SCORES}
    topics |= {"Utterance": _UTTERANCE, "Words": _WORDS, "Cue weights": _CUES, "Keys": _KEYS}
    indent = min(TERM_CELLS, width // 3)
    for title, terms in topics.items():
        heading = [Text(f" {title} ", HEADING)]
        for term, meaning in terms.items():
            labels = textwrap.wrap(plain(term), max(indent - 1, 1))
            lines = textwrap.wrap(plain(meaning), max(width - indent, 1))
            pairs = zip_longest(labels, lines, fillvalue="")
            yield [*heading, *(Text.assemble((a.ljust(indent), "bold"), b) for a, b in pairs)]
            heading = []


def _stream(header: Header) -> Terms:
    about, inventory = header.corpus, header.corpus.inventory
    block = f"{block_size(header.block)} {'of the clock' if header.block.timed else 'utterances'}"
    terms = {
        "corpus": "The first line names the corpus, which is the speech that is being heard."
        + " A synthetic one was made up, and says nothing about children." * about.synthetic,
        f"{inventory.unit}s": f"Learners hear one {inventory.unit} after another. The number says "
        "how many different ones there are."
        + " A phone is a single speech sound."
        * (inventory.unit == "phone"),
        "alphabet": _ALPHABETS.get(inventory.alphabet, _ALPHABETS[None]),
        "vowels unknown": "Learners that need the vowels cannot run until --vowels names them."
        * (inventory.vowels is None),
        "stress": "The corpus says which syllables are stressed." * inventory.stressed,
        "━━━╌╌╌": "The bar shows how many of the utterances have been heard. An utterance is what "
        "someone says between two pauses.",
        "clock": "This much time has passed for the child, in hours, minutes and seconds.",
        "age": "This is the child's age as years;months.days, if the corpus gives it.",
        "left": "The run should take this much more of your own time.",
        "block": f"Scores are recorded for each block, which here is {block}.",
    }
    return {term: meaning for term, meaning in terms.items() if meaning}


def _learners(header: Header) -> Terms:
    terms = {
        "learner": "Each is a model of how an infant finds words. Its colour only helps you to "
        "follow it. If there are too many for the screen, they take turns.",
        **{entrant.name: _summary_of(entrant) for entrant in header.learners},
    }
    if any(entrant.spec != entrant.name for entrant in header.learners):
        terms["name:setting"] = (
            "Settings follow the colon. With half_life=100, a learner forgets: its counts halve "
            "every 100 utterances. `streamseg learners NAME` explains the others."
        )
    return terms | ({"marks": " ".join(marks)} if (marks := marks_explained(header)) else {})


def _summary_of(entrant: Entrant) -> str:
    """Only a built-in learner is looked up, as showing a log must run nobody's code."""
    if entrant.name not in registry.BUILT_IN:
        return "This learner is not part of streamseg."
    return inspect.cleandoc(registry.find(entrant.name).__doc__ or "").partition("\n")[0]
