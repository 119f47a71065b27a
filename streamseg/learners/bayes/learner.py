"""What the four searches share: the model's parameters, and every question put to frozen counts."""

import inspect
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from streamseg.arrays import Cuts, Floats, Ints, Units
from streamseg.corpus.speech import Speech
from streamseg.errors import InputError
from streamseg.jit import kernel
from streamseg.learners.bayes.gibbs import Mover, compiled, new_sampler
from streamseg.learners.bayes.model import AS_CONTEXT, EDGE, Model
from streamseg.learners.bayes.parse import new_search, parse, score_words
from streamseg.learners.bayes.tables import TABLE_COLUMNS, with_tables
from streamseg.learners.bayes.text import PLACE, SPAN, SPELT_AT, Text, new_text
from streamseg.learners.contract import Briefing, Explanation
from streamseg.learners.shared.compiled import CompiledLearner
from streamseg.learners.shared.draws import new_draws
from streamseg.learners.shared.search import rival_parses
from streamseg.learners.shared.trie import (
    COUNT,
    Trie,
    enter_key,
    enter_sequence,
    key_of,
    last_symbol,
    new_trie,
    nodes_in_use,
    parent,
    with_room,
)

Ngram = Literal[1, 2]
Profile = Literal["corrected", "published", "textbook"]
Concentration = Annotated[float, msgspec.Meta(ge=1e-6, le=1e9)] | None
Chance = Annotated[float, msgspec.Meta(ge=1e-6, le=1 - 1e-6)] | None
Reseat = Annotated[float, msgspec.Meta(gt=0, le=1)]
RESEAT = 1 / 64

MODEL_PARAMETERS = """
ngram: 1 if words are independent, 2 if each depends on the one before.
profile: corrected, the authors' program without its overflow; published, with it (only
    unigram dmcmc differs); or textbook, with a uniform base and exact Gibbs steps.
alpha: the readiness to accept a new word. By default 20, or 3000 with ngram=2.
beta: the readiness to accept a new pair of words (ngram=2). By default 100.
rho: the strength of the prior that half of all words end an utterance (ngram=1). By default 2.
p_word_end: the chance that a new word ends after each unit (textbook). By default 0.5, or
    0.2 with ngram=2.
p_utterance_end: the base's chance of an utterance's end (textbook, ngram=2). By default 0.5.
"""


def new_model(
    briefing: Briefing,
    ngram: Ngram,
    profile: Profile,
    alpha: Concentration,
    beta: Concentration,
    rho: Concentration,
    p_word_end: Chance,
    p_utterance_end: Chance,
) -> Model:
    bigram, textbook = ngram == 2, profile == "textbook"
    for name, value, applies, needs in (
        ("beta", beta, bigram, "ngram=2"),
        ("rho", rho, not bigram, "ngram=1"),
        ("p_word_end", p_word_end, textbook, "profile=textbook"),
        ("p_utterance_end", p_utterance_end, textbook and bigram, "profile=textbook and ngram=2"),
    ):
        if value is not None and not applies:
            raise InputError(f"{name} has no effect without {needs}. Set that, or drop {name}.")
    size = len(briefing.inventory.symbols)
    symbols = np.zeros(size + 2)
    if textbook:
        stop = p_word_end or (0.2 if bigram else 0.5)
        edge = (p_utterance_end or 0.5) if bigram else 0.0
        symbols[:] = *[(1 - stop) / size] * size, (1 - edge) * stop / (1 - stop), edge
    return Model(
        words=new_trie(TABLE_COLUMNS + 1),
        pairs=new_trie(TABLE_COLUMNS),
        tables=np.zeros((0, 2), np.uint32),
        symbols=symbols,
        totals=np.array([0, 0, 0, symbols[:size].max(initial=0)]),
        draws=new_draws(briefing.rng),
        bigram=bigram,
        learns_base=not textbook,
        symbol_prior=0.0 if textbook else 1 / (size + 1),
        alpha=float(alpha or (3000 if bigram else 20)),
        beta=float(beta or 100),
        rho=float(rho or 2),
    )


class BayesianLearner(CompiledLearner):
    """Holds a model. However it learned, it answers questions by the best split."""

    draws_its_split = True
    """Whether the answer on hearing an utterance is random."""
    step = staticmethod(parse)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # The model's parameters join the learner's own, ahead of the example's two paragraphs.
        paragraphs = inspect.cleandoc(cls.__doc__ or "").rsplit("\n\n", 2)
        paragraphs[0] += MODEL_PARAMETERS.rstrip()
        cls.__doc__ = "\n\n".join(paragraphs)

    def frozen(self, pairs: bool = True) -> Model:
        """The present counts, with words as paths. The pairs may be left out if not wanted."""
        model: Model = self.model
        return model

    def resolved(self) -> dict[str, float]:
        names = ("alpha", "beta" if self.model.bigram else "rho")
        return {name: getattr(self.model, name) for name in names}

    def segment(self, speech: Speech) -> Cuts:
        return type(self).apply(self.frozen(), speech, new_search(speech.longest), False).cuts

    def lexicon(self) -> Trie:
        model = self.frozen(pairs=False)
        tokens = model.words.values[:, AS_CONTEXT if model.bigram else COUNT, None].copy()
        tokens[EDGE] = 0
        return model.words._replace(values=tokens)

    def familiarity(self, strings: Speech) -> Floats:
        """The log of each string's probability as one word, out of context."""
        scores = np.empty(strings.size)
        score_words(self.frozen(pairs=False), strings, scores)
        return scores

    def explain(self, utterance: Speech) -> Explanation:
        model = (self.twin_before(utterance) if self.decay.happens else self).frozen()

        def best(banned: tuple[int, int]) -> tuple[float, Cuts]:
            search = new_search(len(utterance.units), banned=banned)
            cuts, evidence, _ = type(self).apply(model, utterance, search, False)
            return float(evidence[-1]), cuts

        table = rival_parses(self.inventory, utterance.units, best, "log probability")
        caveat = " Its own answer is a random draw, so it may be another." * self.draws_its_split
        return msgspec.structs.replace(table, caption=table.caption + caveat)


class SamplingLearner(BayesianLearner):
    """A learner that keeps its utterances, and revises them a site at a time."""

    def __init__(self, briefing: Briefing, model: Model, reseat: float) -> None:
        super().__init__(briefing)
        self.model = model._replace(words=new_trie(SPELT_AT + 1))
        self.sampler = new_sampler(self.model, new_text(np.empty(0, PLACE), 2), float(reseat))

    def frozen(self, pairs: bool = True) -> Model:
        model: Model = self.model
        units = int((model.words.values[:, SPELT_AT] % SPAN).sum())
        copy = model._replace(
            words=with_room(new_trie(SPELT_AT), units),
            pairs=with_room(new_trie(), nodes_in_use(model.pairs) if pairs else 0),
        )
        _spell_out(model, self.sampler.text, copy, np.empty(len(model.words.keys), np.int64), pairs)
        return copy

    def write(self, units: Units, edge: int, oldest: int = 0) -> int:
        """Put `units` after the text's last place, `edge`. Return how far the text was moved back.

        If there is no room, the places before `oldest` are dropped.
        """
        model, text = self.model, self.sampler.text
        moved = 0
        if edge + len(units) >= len(text):
            text, moved = new_text(text[oldest : edge + 1], edge - oldest + len(units)), oldest
            starts = np.flatnonzero((text["offset"] == 0) & (text["length"] > 0))
            tokens = text[starts]
            model.words.values[tokens["word"], SPELT_AT] = starts * SPAN + tokens["length"]
            # A listed table seats two or more, and each level has at most a customer per place.
            self.model = model._replace(tables=with_tables(model.tables, len(text) + 1))
            self.sampler = self.sampler._replace(model=self.model, text=text)
        text["unit"][edge + 1 - moved :][: len(units)] = units
        return moved

    def move(self, mover: Mover, plan: Any, first: int, last: int) -> None:
        """Make the moves from `first` to before `last`, growing the tables when they are full."""
        run = compiled(mover, self.model.bigram, not self.model.learns_base)
        while first < last:
            first, tokens = run(self.sampler, plan, first, last)
            self.reserve(words=tokens, pairs=tokens)
            self.sampler = self.sampler._replace(model=self.model)


@kernel
def _spell_out(model: Model, text: Text, copy: Model, nodes: Ints, pairs: bool) -> None:
    """Copy the counts into tables whose words are paths, as a search of new speech needs."""
    words, units = model.words.values, text["unit"]
    for w in range(EDGE, len(words)):
        if w == EDGE or words[w, SPELT_AT]:
            start, length = divmod(int(words[w, SPELT_AT]), SPAN)
            nodes[w] = enter_sequence(copy.words, units[start : start + length])
            for column in range(SPELT_AT):
                copy.words.values[nodes[w], column] = words[w, column]
    for pair in range(len(model.pairs.keys) if pairs else 0):
        n_vw = model.pairs.values[pair, COUNT]
        if n_vw > 0:
            v, w = parent(model.pairs, pair), last_symbol(model.pairs, pair)
            copy.pairs.values[enter_key(copy.pairs, key_of(nodes[v], nodes[w])), COUNT] = n_vw
