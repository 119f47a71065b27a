"""The stated limits. Input past one of them is refused at once."""

UTTERANCE_UNITS = 10_000
LINE_CHARACTERS = 1_000_000
INVENTORY_UNITS = 100_000
LEARNERS = 64
RECORD_BYTES = 64 * 2**20
UNPACKED_ZIP_BYTES = 2 * 2**30
GRID_RUNS = 1_000_000

STREAM_UTTERANCES = 10**12
# Of a generated stream that has to be kept, or gone through in advance.
HELD_UTTERANCES = 10_000_000
HELD_UNITS = 100_000_000
TRANSFORMS = 32
LISTED_TOKENS = 10_000_000
GENERATED_WORDS = 1_000_000
PROBES = 1000
"""Counting each group at each of its points."""

# Of an experiment in the lab.
CONDITIONS = 1000
PARTICIPANTS = 100_000
LAB_WORDS = 1000
LAB_SYLLABLES = 5000
LAB_TOKENS = 1_000_000

# Of an adaptor grammar.
GRAMMAR_SYMBOLS = 500
GRAMMAR_CHILDREN = 200_000
GRAMMAR_WORK = 1_000_000
"""Of unfolding it. The built-in `function` takes 40,000."""
CONSTITUENT_UNITS = 100
"""The longest string that is reused as a whole."""
TRELLIS_CELLS = 25_000_000
