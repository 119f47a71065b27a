"""Which learners tell Saffran's words from part-words, as the table of docs/probes.md.

Then how well `rehearsal` cuts 600 tokens of that language, as in docs/rehearsal.md.

Usage: python benchmarks/saffran.py
"""

from statistics import fmean

import numpy as np

import streamseg
from streamseg.experiments.scenario import load_scenario

SEEDS = range(20)


def trials(unit):
    """The learners, and by seed and learner the mean familiarity of words and of part-words."""
    runs = [streamseg.run("saffran1996", unit=unit, seed=seed).learners for seed in SEEDS]
    probed = [[each for each in learners if each.probes] for learners in runs]
    means = [
        [[fmean(probe.familiarity.values()) for probe in each.probes] for each in learners]
        for learners in probed
    ]
    return [each.entrant.label for each in probed[0]], np.array(means)


def tally(means):
    tied = np.isclose(means[:, 0], means[:, 1])
    won = (means[:, 0] > means[:, 1]) & ~tied
    return f"{won.sum()} / {tied.sum()} / {(~won & ~tied).sum()}"


def word_f(unit):
    """Of all first answers, in percent, by seed."""
    language = load_scenario("saffran1996").as_dict()["language"] | {"tokens": 600, "unit": unit}
    runs = (streamseg.run(language=language, learners=["rehearsal"], seed=seed) for seed in SEEDS)
    return [100 * run.learners[0].overall.word.f for run in runs]


def main():
    (learners, syllables), (_, phones) = trials("syllable"), trials("phone")
    print("| Learner | Words | Part-words | Won / tied / lost | The same, in phones |")
    print("|---|---|---|---|---|")
    for place, learner in enumerate(learners):
        words, parts = syllables[:, place].mean(axis=0)
        tallies = f"{tally(syllables[:, place])} | {tally(phones[:, place])}"
        print(f"| `{learner}` | {words:.3g} | {parts:.3g} | {tallies} |")
    for unit in ("syllable", "phone"):
        scores = word_f(unit)
        print(f"Word F of `rehearsal` on {unit}s: {fmean(scores):.1f}, at least {min(scores):.1f}")


if __name__ == "__main__":
    main()
