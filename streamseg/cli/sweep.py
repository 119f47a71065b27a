"""`streamseg sweep`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import learners_printing_aside, print_json, tell
from streamseg.cli.help import command, group, option
from streamseg.errors import StreamsegError


@command(
    {
        "sweep sweep --out results": "Run the example that comes with streamseg.",
        "sweep --learner lm --learner tp --order shuffled --seeds 9 --out s": (
            "Compare two learners on nine orders of the built-in corpus."
        ),
    }
)
@click.argument("scenario", required=False)
@group(
    "What is varied",
    options.learner_option(
        f"Run this learner, and repeat the option for more. {options.SPEC}", "the scenario's"
    ),
    option(
        "--corpus PATH|NAME",
        "Hear this corpus: a file, a folder, or a name from `streamseg corpus list`. Repeat the "
        "option for more.",
        "the scenario's, or nursery",
        name="corpora",
        multiple=True,
    ),
    option(
        "--order given|shuffled",
        "Hear the utterances in the corpus's order, or shuffled. Repeat the option for both.",
        "given",
        name="orders",
        multiple=True,
    ),
    option(
        "--seeds N",
        "Make each run N times, each time with other random choices (another seed).",
        "1",
        type=int,
    ),
    option("--seed N", "Number the seeds from N.", "0", type=int),
    option(
        "--vary SETTING=A,B",
        'Try each of these values of a setting, as in "limit=1000,5000". Repeat the option for '
        "more settings.",
        multiple=True,
    ),
)
@group(options.HEARD, options.LIMIT, options.AFTER)
@options.scoring_options
@group(
    options.OUTPUT,
    option("--out DIR", "Keep the runs and the tables in this folder.", required=True),
    options.JSON,
)
@options.worker_options
@options.reading_options
def sweep(scenario: str | None, out: str, as_json: bool, **flags: Any) -> None:
    """Make many runs, and compare their scores in CSV tables.

    A sweep makes one run for every combination of learner, corpus, order, setting and seed. Its
    tables give each run's scores, and their means and differences with 95% confidence intervals.
    If it is stopped, the same command goes on from there.

    SCENARIO is a TOML file of settings with a [sweep] table, or the name of one that comes with
    streamseg. Options override it.
    """
    from streamseg.experiments.scenario import load_scenario
    from streamseg.experiments.sweeps.axes import typed_axis
    from streamseg.paths import portable
    from streamseg.views.terminal.sweeps import SWEEP_KEY, failure_lines, print_sweep, run_progress

    given = {name: value for name, value in flags.items() if value != ()}
    if "vary" in given:
        given["vary"] = dict(map(typed_axis, given["vary"]))
    resolved = load_scenario(scenario)
    try:
        with learners_printing_aside(), run_progress(tell) as progress:
            done = streamseg.sweep(resolved, out, progress=progress, tell=tell, **given)
    except KeyboardInterrupt:
        tell(f"Finished runs are kept in {out}. The same command resumes the sweep.")
        raise
    means, differences = done.table("means"), done.table("differences")
    if as_json or resolved.json:
        failures = [row for row in done.table("runs") if row["status"] == "failed"]
        tables = {"means": means, "differences": differences, "failures": failures}
        tables["groups"] = done.table("groups")
        print_json({"folder": portable(done.path), "runs": done.planned, **tables})
    else:
        print_sweep(done.manifest, means, differences, done.table("groups"))
        tell(SWEEP_KEY)
    tell(f"The tables are in {done.path}.")
    if done.failures:
        for line in failure_lines(done.failures):
            tell(line)
        raise StreamsegError(
            f"{len(done.failures):,} of {done.planned:,} runs failed, and runs.csv lists them. "
            "The same command tries them again."
        )
