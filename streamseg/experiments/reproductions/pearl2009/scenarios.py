"""The experiments of Pearl, Goldwater & Steyvers (2009), and those that we add to them."""

from typing import Any

from streamseg.corpus.phonology.alphabets import FIXED_SYMBOLS
from streamseg.experiments.scenario import load_scenario
from streamseg.learners.spec import spec_of

QUICK_SWEEPS, QUICK_SAMPLES, QUICK_SPLITS = 200, 1000, 2
SIZES = (4000, 2000, 1000, 500)
"""The ideal learners start anew on each amount of input, short of the whole training set."""
SYLLABIFICATIONS = ("word", "utterance")


def scenarios(quick: bool) -> dict[str, dict[str, Any]]:
    ideal = _shipped("ideal")
    # Every size has the whole corpus's phones, though a small one does not hear them all.
    every_phone = {"source": "br", "inventory": sorted(FIXED_SYMBOLS["br"])}
    part = ideal | {"corpus": every_phone, "holdout": 0.1}
    full = {
        "learners": _with_corrected(_shipped("learners")),
        "ideal": ideal,
        "ideal-shuffled": ideal | {"transforms": ["shuffle"]},
        "ideal-half": ideal | {"limit": ideal["block"]},
        **{f"ideal-{size}": part | {"train_limit": size} for size in SIZES},
        "decay": _with_corrected(_shipped("decay")),
        "input": _with_corrected(_shipped("input")),
        "samples": _shipped("samples"),
    }
    syllables = {
        f"syllables-{rule}": {
            "corpus": {"source": "br", "unit": "syllable", "syllabify": rule},
            "learners": ["tp:batch=true"],
        }
        for rule in SYLLABIFICATIONS
    }
    return {name: _scaled_down(each) if quick else each for name, each in full.items()} | syllables


def _shipped(name: str) -> dict[str, Any]:
    return load_scenario(f"pearl2009-{name}").as_dict()


def _with_corrected(scenario: dict[str, Any]) -> dict[str, Any]:
    """Adds unigram DMCMC without the overflow of the authors' program."""
    overflowing = [spec for spec in scenario["learners"] if spec.startswith("dmcmc:ngram=1")]
    corrected = [spec.replace("published", "corrected") for spec in overflowing]
    return scenario | {"learners": [*scenario["learners"], *corrected]}


def _scaled_down(scenario: dict[str, Any]) -> dict[str, Any]:
    def capped(spec: str) -> str:
        learner, caps = spec_of(spec), {"sweeps": QUICK_SWEEPS, "samples": QUICK_SAMPLES}
        values = learner.parameters
        return str(learner.but(**{k: min(values[k], caps[k]) for k in caps if k in values}))

    learners = list(dict.fromkeys(map(capped, scenario["learners"])))
    sweep = scenario["sweep"] and {"seeds": QUICK_SPLITS}
    return scenario | {"learners": learners, "sweep": sweep}
