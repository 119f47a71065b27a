"""`streamseg run`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import tell
from streamseg.cli.help import command, group, option


@command(
    {
        "run --speed 20": "Watch four learners listen to the built-in corpus.",
        "run --corpus br --learner lm --learner tp --log br.msgpack": (
            "Compare two learners on real speech, and keep a log."
        ),
    }
)
@click.argument("scenario", required=False)
@group(
    options.HEARD,
    option(
        "--corpus PATH|NAME",
        "Hear this corpus: a file, a folder, a name from `streamseg corpus list`, or - for "
        "standard input.",
        "nursery",
    ),
    options.LIMIT,
    options.AFTER,
)
@group(
    options.LEARNERS,
    options.learner_option(
        f"Run this learner, and repeat the option for more. {options.SPEC}",
        "lm, lm:half_life=100, multicue and rehearsal",
    ),
    options.SEED,
)
@group(options.WATCHING, options.SPEED, options.PAUSED)
@options.scoring_options
@group(
    options.SCORING,
    option("--test-blocks", "Give the test of --holdout after every block too.", default=None),
)
@group(
    options.OUTPUT,
    option(
        "--log FILE",
        "Record the run in this file, which the commands replay, report, inspect and words read.",
    ),
    option("--segmented DIR", "Write each learner's words to a text file in this folder."),
    options.JSON,
    options.FORCE,
)
@group(
    options.TIME,
    option(
        "--rate N",
        "Speak N phones or syllables in each second of the simulated clock.",
        "10 phones, or 4 syllables",
        type=float,
    ),
    option("--pause SECONDS", "Leave this much silence between utterances.", "2", type=float),
    option(
        "--marks/--no-marks",
        "Time the utterances as they were recorded, where the corpus has time marks.",
        "on",
        default=None,
    ),
    option(
        "--calendar/--no-calendar",
        "Let the days between recordings pass in silence, going by the child's age.",
        "off",
        default=None,
    ),
    option(
        "--per-day N",
        "Fill each day between recordings with N utterances, repeated from recent recordings.",
        type=int,
    ),
    option(
        "--recent-recordings N", "Draw those repeats from the latest N recordings.", "5", type=int
    ),
    option(
        "--waking-hours N",
        "Listen for N hours a day, and sleep for the rest.",
        "no nights, or 12 with --per-day",
        type=float,
    ),
    option(
        "--start-age AGE",
        'Give the child this age at the start, as in 8mo or "0;8".',
        "the corpus's own ages",
    ),
)
@options.reading_options
def run(scenario: str | None, as_json: bool, paused: bool, force: bool, **flags: Any) -> None:
    """Play speech to learners, and score the words that they find.

    A learner is a model of how an infant finds words. It hears a corpus of transcribed speech, one
    utterance at a time and with no spaces, and says where it would cut. Its cuts are scored against
    the true words.

    SCENARIO is a TOML file of settings, or the name of one that comes with streamseg. Options
    override it. With neither, the corpus is `nursery`, which is synthetic and model-written.

    On a terminal, space pauses, n steps one utterance, b steps to the end of the block, + and -
    change the speed, and ? explains the screen.
    """
    from streamseg.cli.screen import showing
    from streamseg.corpus.settings import STANDARD_INPUT
    from streamseg.experiments.scenario import load_scenario

    flags["learners"] = flags["learners"] or None
    settings = load_scenario(scenario, **flags | {"learners": None})
    reads_stdin = any(corpus.source == STANDARD_INPUT for corpus in settings.corpora)
    with showing(as_json or settings.json, paused=paused, reads_stdin=reads_stdin) as shown:
        streamseg.run(scenario, force=force, tell=tell, **shown, **flags)
