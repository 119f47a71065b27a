"""`streamseg inspect`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import learners_printing_aside, print_json, tell
from streamseg.cli.help import command, group, option
from streamseg.errors import UnavailableError


@command(
    {
        "inspect run.msgpack --after 2000 --top 50": "List the words that were known early on.",
        "inspect run.msgpack --utterance 1234 --learner lm": "Ask why one learner cut as it did.",
    }
)
@click.argument("log")
@group(
    "What to ask (one of lexicons, a word or an utterance)",
    option(
        "--after N|TIME|AGE",
        "List each lexicon as it was after N utterances, at a time such as 6h, or at an age such "
        'as "1;6".',
        "at the end",
    ),
    option(
        "--top N",
        "List the N strongest words of each lexicon. 0 lists them all.",
        "10",
        type=click.IntRange(0),
    ),
    option(
        "--word WORD",
        "Show when this word was heard, found and missed. Give its spelling, or its phones "
        "between slashes.",
    ),
    option(
        "--utterance N",
        "Show why this utterance was cut as it was. The first one is number 0.",
        type=int,
    ),
)
@group(
    options.LEARNERS,
    options.learner_option(
        "Ask only this learner of the run, such as lm, and repeat the option for more. Name a "
        "learner of your own by its file and class, as in mine.py:Mine.",
        "all",
    ),
)
@group(options.OUTPUT, options.JSON)
def inspect(
    log: str,
    learners: tuple[str, ...],
    after: str | None,
    top: int | None,
    word: str | None,
    utterance: int | None,
    as_json: bool,
) -> None:
    """Look inside the learners of a logged run.

    LOG is a file that `streamseg run --log` wrote. With no option, this lists each learner's
    lexicon, which is the words that it remembers. Where the log does not hold the answer, the
    learner hears the logged speech again.
    """
    if (word is not None) + (utterance is not None) + ((after, top) != (None, None)) > 1:
        raise click.UsageError("Ask one thing: --word, --utterance, or a lexicon (--after, --top).")
    import msgspec

    from streamseg.views.terminal import inspection as findings
    from streamseg.views.wording import corpus_line, ending, extent

    run = streamseg.inspect(log, learners=learners, tell=tell)
    places = list(dict.fromkeys(place for spec in learners or [None] for place in run.places(spec)))
    parts: list[Any] = [findings.line(corpus_line(run.summary.header), "bold")]
    parts.append(findings.line(extent(run.summary)))
    found: dict[str, Any] = {"complete": run.summary.complete}
    about = run.summary.header.corpus
    found |= {"corpus": about.name, "synthetic": about.synthetic, "marks": about.marks}

    @learners_printing_aside()
    def ask_each(key: str, ask: Callable[[int], Any], show: Callable[[Any], Any]) -> None:
        found.update({key: [], "unavailable": []})
        for place in places:
            try:
                found[key].append(ask(place))
                parts.extend(["", *show(found[key][-1])])
            except UnavailableError as error:
                if learners and len(places) == 1:
                    raise
                found["unavailable"].append(str(error))
                parts.extend(["", findings.line(str(error), "dim")])

    if word is not None:
        history = run.word(word, places)
        found |= msgspec.to_builtins(history)
        parts += ["", *findings.history_parts(history)]
    elif utterance is not None:
        heard, answers = run.utterance(utterance), run.answers(utterance)
        shown = [answers[place] for place in places if place in answers]
        parts += ["", *findings.utterance_parts(run.summary.header, utterance, heard, shown)]
        reasons = partial(findings.reasoning_parts, inventory=about.inventory)
        ask_each("explanations", lambda p: run.explain(utterance, p), reasons)
    else:
        point, most = None if after is None else run.point(after), 10 if top is None else top
        show = partial(findings.lexicon_parts, inventory=about.inventory)
        ask_each("lexicons", lambda p: run.lexicon(p, point, most or None), show)
    if as_json:
        print_json(found)
    else:
        findings.print_parts(parts)
    if not run.summary.complete:
        tell(ending(run.summary))
