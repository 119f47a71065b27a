"""Word F of the learners' first answers on real corpora, as a Markdown table.

A dash means that the learner refuses the corpus, for want of vowels or of syllables as units.
"""

import argparse
from pathlib import Path
from statistics import fmean

import streamseg

LANGUAGES = (
    "cantonese danish dutch english estonian french hungarian indonesian japanese korean "
    "portuguese serbian spanish turkish"
)
CORPORA = ["br", *(f"ipa-{language}" for language in LANGUAGES.split())]
LEARNERS = (
    "random tp dibs puddle subtractive parser lm dpm dps dmcmc phocus multicue "
    "multicue:combine=bayes dymulti dymulti:alpha=0.5 rehearsal ag:batch=false ag"
)


def word_f(corpus: str, learner: str, units: dict[str, str], seeds: list[int]) -> float | None:
    try:
        runs = [streamseg.run(corpus=corpus, learners=[learner], seed=s, **units) for s in seeds]
    except streamseg.InputError as error:
        if not str(error).startswith(f"learner {learner}: it needs"):
            raise
        return None
    return 100 * fmean(run.learners[0].overall.word.f for run in runs)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--learners", nargs="+", default=LEARNERS.split())
    parser.add_argument("--unit", choices=["phone", "syllable"], default="phone")
    parser.add_argument("--syllabify", choices=["utterance", "word"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3], help="to average over")
    options = parser.parse_args()

    units = {key: value for key in ("unit", "syllabify") if (value := getattr(options, key))}
    with_mean = options.corpora == CORPORA
    titles = [Path(name).stem.removeprefix("ipa-") for name in options.corpora]
    titles += ["mean of the 14"] * with_mean
    print_row("Learner", *titles)
    print_row("---", *["--:"] * len(titles))
    for learner in options.learners:
        scores = [word_f(name, learner, units, options.seeds) for name in options.corpora]
        if with_mean:
            scores.append(None if None in scores else fmean(scores[1:]))
        print_row(f"`{learner}`", *("–" if score is None else f"{score:.1f}" for score in scores))


if __name__ == "__main__":
    main()
