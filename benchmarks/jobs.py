"""What `scaling.py` measures: every learner, and every command with its call from Python."""

from typing import NamedTuple, get_args

LESS_EFFORT = {"ideal": "sweeps=20", "dmcmc": "samples=200", "ag": "sweeps=2,chains=1"}
"""The samplers' time is in proportion to these, and their defaults would take hours."""
VARIANTS = (
    "lm:half_life=2000",
    "multicue:half_life=2000",
    "dpm:ngram=2",
    "dps:ngram=2",
    "ideal:ngram=2,sweeps=20",
    "dmcmc:ngram=2,samples=200",
    "ag:batch=false,budget=1",
)


class Job(NamedTuple):
    """It is done in a folder that `scaling.job_folder` has filled, and may write `out`."""

    command: str | None
    call: str | None


_RUN = "corpus='tagged.txt', learners=['lm', 'multicue']"
_FLAGS = "--corpus tagged.txt --learner lm --learner multicue"
_FIVE = ["tp", "dps", "parser", "puddle", "lm"]

GROWING = {
    "`run --log`": Job(f"run {_FLAGS} --log out", f"run({_RUN}, log='out')"),
    "`run --segmented`": Job(f"run {_FLAGS} --segmented out", f"run({_RUN}, segmented='out')"),
    "`run --holdout`": Job(f"run {_FLAGS} --holdout 0.1", f"run({_RUN}, holdout=0.1)"),
    "`arun`": Job(None, f"asyncio.run(arun({_RUN}))"),
    "`stream`": Job(None, f"sum(1 for _ in stream({_RUN}))"),
    "`replay`": Job("replay log", "replay('log')"),
    "`replay --block`": Job("replay log --block 1000", "replay('log', block=1000)"),
    "`replay --verify`": Job("replay log --verify", "replay('log', verify=True)"),
    "`resume`": Job("resume cut", "resume('cut')"),
    "`inspect`": Job("inspect log --learner lm --top 100", "inspect('log').lexicon('lm', top=100)"),
    "`words`": Job("words log --out out.csv", "words('log', 'out.csv')"),
    "`report`": Job("report log --out out.html", "report('log', 'out.html')"),
    "`segment`": Job("segment prepared.txt --learner lm", "segment('prepared.txt', 'lm')"),
    "`score`": Job("score gold.txt gold.txt", "score('gold.txt', 'gold.txt')"),
    "`sweep --seeds 2`": Job(
        f"sweep {_FLAGS} --seeds 2 -j 1 --out out", f"sweep(None, 'out', {_RUN}, seeds=2, jobs=1)"
    ),
    "`corpus stats`": Job("corpus stats tagged.txt", "corpus_stats('tagged.txt')"),
    "`corpus convert`": Job(
        "corpus convert tagged.txt out --to csv", "convert_corpus('tagged.txt', 'out', to='csv')"
    ),
}
FIXED = {
    "`--help`": Job("--help", None),
    "`run`": Job("run", "run()"),
    "`learners`": Job("learners", "list_learners()"),
    "`learners lm`": Job("learners lm", "describe_learner('lm')"),
    "`check_learner` on `lm`": Job(None, "check_learner('lm')"),
    "`corpus list`": Job("corpus list", "list_corpora()"),
    "`corpus fetch br`, already there": Job("corpus fetch br", "fetch_corpus('br')"),
    "`list_experiments`": Job(None, "list_experiments()"),
    "`lab saffran1996`, five learners": Job(
        f"lab saffran1996 --learner {' --learner '.join(_FIVE)}", f"lab('saffran1996', {_FIVE})"
    ),
    "`sweep`, 100 runs of `multicue` on BR": Job(
        "sweep --corpus br --learner multicue --order shuffled --seeds 100 --out out", None
    ),
    "`report --figures`": Job("report log --out out.html --figures out", None),
    "`reproduce coltekin2014`": Job("reproduce coltekin2014", "reproduce('coltekin2014')"),
}


def learner_specs() -> list[str]:
    from streamseg.learners.registry import BUILT_IN

    return [f"{name}:{LESS_EFFORT[name]}" if name in LESS_EFFORT else name for name in BUILT_IN]


def unmeasured() -> list[str]:
    """The package's commands, public functions and formats that have no row."""
    import click
    from reading import READERS

    import streamseg
    from streamseg.cli import streamseg as program
    from streamseg.corpus.settings import Format

    jobs = [*GROWING.values(), *FIXED.values()]
    typed = [f"{job.command} " for job in jobs]
    calls = " ".join(str(job.call) for job in jobs).replace("(", "( ").split()
    context = click.Context(program)
    commands = [
        f"{name} {part}".strip()
        for name in program.list_commands(context)
        for part in getattr(program.get_command(context, name), "commands", [""])
    ]
    readers = [name.partition("_")[0] for name in READERS] + ["csv", "tsv"] * ("table" in READERS)
    return [
        *(name for name in commands if not any(line.startswith(f"{name} ") for line in typed)),
        *(name for name in streamseg.__all__ if name.islower() and f"{name}(" not in calls),
        *(name for name in get_args(Format) if name not in readers),
    ]
