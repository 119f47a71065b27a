"""How fast learners recover after a change of language, as the tables of docs/transforms.md.

Usage: python benchmarks/language_change.py [LEARNER ...]
"""

import sys

import numpy as np

import streamseg
from streamseg.experiments.scenario import load_scenario

SEEDS = range(5)
BLOCK = 250
DECAYS = [f"half_life={half_life}" for half_life in (None, 2000, 500, 100)]
SETTINGS = {"lm": DECAYS, "multicue": DECAYS, "rehearsal": ["languages=3", "languages=1"]}
"""A newcomer has the first of its learner's settings."""
PAIRS = [("english", "french"), ("spanish", "turkish"), ("dutch", "indonesian")]
FIRST = 9000
"""The utterances of each language."""
SETTLED = 8
"""So many blocks give a learner's level before the change, and at the end."""


def changes():
    """Each change: the settings of its first stream, its transforms, and the join."""
    shipped = load_scenario("language-change").as_dict()
    yield "generated", {"language": shipped["language"]}, [], shipped["transforms"][0]
    for first, second in PAIRS:
        join = {"kind": "join", "corpus": f"ipa-{second}", "transforms": "shuffle"}
        yield f"{first.title()} to {second.title()}", {"corpus": f"ipa-{first}"}, ["shuffle"], join


def curves(learners, source, transforms, join, first):
    """Word F in percent, by seed, learner and block."""
    steps = [*transforms, {"kind": "limit", "utterances": first}, join]
    settings = {"learners": learners, "block": BLOCK, "transforms": steps, "limit": first + FIRST}
    results = [streamseg.run(seed=seed, **source, **settings) for seed in SEEDS]
    return 100 * np.array(
        [[[block.counts.word.f for block in one.blocks] for one in r.learners] for r in results]
    )


def recovery(after, target):
    """The median and range, over seeds, of the utterances until a block reaches the target."""
    reached = after >= target[:, None]
    taken = np.sort(np.where(reached.any(axis=1), (reached.argmax(axis=1) + 1) * BLOCK, np.inf))
    middle, least, most = (
        f"{n:,.0f}" if n < np.inf else "never" for n in taken[[len(taken) // 2, 0, -1]]
    )
    return f"{middle} ({least} to {most})" if least != most else middle


def main():
    print("| Change | Learner | Setting | Before | First 1,000 | Last 2,000 | Recovered after |")
    print("|---|---|---|---|---|---|---|")
    change = FIRST // BLOCK
    for name, *stream in changes():
        for family in sys.argv[1:] or SETTINGS:
            learners = [f"{family}:{setting}" for setting in SETTINGS[family]]
            scores = curves(learners, *stream, FIRST)
            # A newcomer hears the same second stream, after just one utterance of the first.
            newcomer = curves(learners[:1], *stream, 1)[:, 0, :change]
            target = 0.9 * newcomer[:, -SETTLED:].mean(axis=1)
            rows = [("newcomer", "-", newcomer)] + [
                (s, f"{f[:, change - SETTLED : change].mean():.1f}", f[:, change:])
                for s, f in zip(SETTINGS[family], scores.transpose(1, 0, 2), strict=True)
            ]
            for label, before, after in rows:
                levels = f"{after[:, :4].mean():.1f} | {after[:, -SETTLED:].mean():.1f}"
                taken = recovery(after, target)
                print(f"| {name} | `{family}` | {label} | {before} | {levels} | {taken} |")


if __name__ == "__main__":
    main()
