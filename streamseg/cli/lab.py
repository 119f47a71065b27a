"""`streamseg lab`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import learners_printing_aside, print_json, tell
from streamseg.cli.help import command, group, option
from streamseg.errors import StreamsegError


@command(
    {
        "lab saffran1996 --learner tp": "Give one learner a classic experiment on infants.",
        "lab frank2010 --learner dps --fit": "Find the parameters that best match adults.",
    }
)
@click.argument("experiments", nargs=-1, required=True, metavar="list|all|NAME|FILE.toml...")
@group(
    options.LEARNERS,
    options.learner_option(
        f"Test this learner, and repeat the option for more. {options.SPEC}", "tp, parser and dps"
    ),
    option(
        "--participants N",
        "Test N fresh copies of each learner in each condition of an experiment.",
        "the experiment's own number, or 100",
        type=int,
    ),
    option("--seed N", options.SEED_TEXT, "0", type=int, default=0),
    option(
        "--background PATH|NAME",
        "Where participants know a language beforehand, let the learners hear this corpus first.",
        "nursery",
    ),
)
@group(
    "Fitting learners to people",
    option(
        "--fit",
        "Search for the parameters with which each learner is most like people. The fit is "
        "scored on conditions that were left out of the search.",
    ),
    option(
        "--vary NAME[=LOW..HIGH]",
        "Fit this parameter, within a range if you give one, as in alpha=1..100. Repeat the "
        "option for more.",
        "half_life, and each real number that SPEC leaves open",
        multiple=True,
    ),
    option(
        "--evaluations N",
        "Try N settings of the parameters in each search.",
        "40, and 40 more for each parameter",
        type=int,
    ),
)
@group(
    options.OUTPUT,
    option(
        "--out DIR",
        "Write a report and tables to this folder. It also keeps the runs, so that the same "
        "command can go on if it is stopped.",
    ),
    options.JSON,
)
@options.worker_options
def lab(experiments: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Give learners the experiments that people took.

    In each experiment, participants listen to a made-up language and are tested on its words. Each
    learner is scored by how like people it is. `list` shows the experiments that come with
    streamseg, and `all` runs every one. You can also name some of them, or give a TOML file that
    describes your own.
    """
    from streamseg.views.lab.terminal import print_experiments, print_lab
    from streamseg.views.terminal.sweeps import run_progress

    if experiments == ("list",):
        listed = streamseg.list_experiments()
        return print_json({"experiments": listed}) if as_json else print_experiments(listed)
    out = flags["out"]
    try:
        with learners_printing_aside(), run_progress(tell) as progress:
            found = streamseg.lab(experiments, progress=progress, tell=tell, **flags)
    except KeyboardInterrupt:
        if out:
            tell(f"Finished runs are kept in {out}. The same command resumes.")
        raise
    print_json(found.as_dict()) if as_json else print_lab(found)
    tell(f"The report and tables are in {out}." if out else "--out DIR saves a report and tables.")
    if found.failures:
        raise StreamsegError("a learner failed.\n" + "\n".join(found.failures))
    return None
