"""The phrases that all views share."""

from streamseg.corpus.corpus import About
from streamseg.durations import Span, format_age, format_clock
from streamseg.log.records import Header
from streamseg.results.names import stream_label, stream_marks
from streamseg.results.summary import Summary

MARKS = {
    "batch": "heard the whole stream before it answered",
    "oracle": "was told something that no child could know",
    "supervised": "had weights that were fitted to the true words of real corpora",
    "pretrained": "had heard other speech before this run",
    "gold syllables": "no syllable crosses a word boundary, which gives boundaries away",
    "repeats": "the days are filled with utterances heard before, which flatters learners",
}
"""What each mark means."""
SCOPES = {
    "overall": "First answers, whole stream",
    "heldout": "Held-out utterances, frozen memory",
    "revised": "Remembered utterances, as finally revised",
}
PROBES = "Probes: mean familiarity, on each learner's own scale"


def marked(about: About) -> str:
    """The end of a table's title, so that it keeps the stream's marks when it is copied."""
    return "".join(f"; {mark}" for mark in stream_marks(about))


def marks_explained(header: Header) -> list[str]:
    """A sentence for each mark that this run's learners or stream have."""
    of_learners = dict.fromkeys(mark for entrant in header.learners for mark in entrant.marks)
    return [
        *(f"A learner marked {mark} {MARKS[mark]}." for mark in of_learners),
        *(f"With {mark}, {MARKS[mark]}." for mark in header.corpus.marks if mark in MARKS),
    ]


def grouped(by: str) -> str:
    return f"First answers, by {by}"


def significant(value: float | None) -> str:
    return "-" if value is None else f"{value:.4g}"


def percent(score: float | None) -> str:
    return "-" if score is None else f"{100 * score:.1f}"


def amount(count: int, noun: str) -> str:
    """A count with its noun.

    >>> amount(1, "word"), amount(2000, "word")
    ('1 word', '2,000 words')
    """
    return f"{count:,} {noun}" + "s" * (count != 1)


def block_size(block: Span) -> str:
    return format_clock(block.amount) if block.timed else f"{block.amount:,.0f}"


def corpus_line(header: Header) -> str:
    inventory = header.corpus.inventory
    alphabet = f"alphabet {inventory.alphabet or 'unknown'}"
    facts = [f"{len(inventory.symbols):,} {inventory.unit}s", alphabet]
    facts += ["vowels unknown"] * (inventory.vowels is None) + ["stress"] * inventory.stressed
    return f"{stream_label(header.corpus)}: {', '.join(facts)}"


def reasons(about: About) -> str:
    """Why utterances were left out, and how many."""
    return "; ".join(f"{reason}: {count:,}" for reason, count in about.left_out.items())


def corpus_notes(about: About) -> list[str]:
    """What the user must know about how the corpus was read."""
    notes = list(about.notes)
    if about.left_out:
        left_out = amount(sum(about.left_out.values()), "utterance")
        notes.append(f"Left out {left_out} ({reasons(about)}).")
    if about.unknown_words:
        words = ", ".join(f"{word} ({n:,})" for word, n in list(about.unknown_words.items())[:10])
        notes.append(f"Commonest unknown words: {words}.")
    return notes


def extent(summary: Summary) -> str:
    """How much was heard."""
    facts = [amount(summary.utterances, "utterance"), amount(summary.words, "word")]
    facts.append(f"clock {format_clock(summary.time)}")
    if summary.ages:
        facts.append("age " + " to ".join(map(format_age, summary.ages)))
    return ", ".join([*facts, f"seed {summary.header.seed}"])


def ending(summary: Summary) -> str:
    """Why a run that is not complete stopped."""
    why = {
        "interrupted": "the run was interrupted",
        "failed": f"the run failed ({summary.trailer.problem})",
    }.get(summary.trailer.status, "the log stops short")
    scored = amount(summary.utterances, "utterance")
    return f"This run is incomplete: {why}. The scores cover {scored}."
