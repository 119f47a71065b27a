"""The options that several commands share. Those for reading are named as `CorpusSettings` are."""

from streamseg.cli.help import Decorated, Option, choice, group, option

HEARD, LEARNERS, TIME = "What is heard", "Learners", "Time"
SCORING, OUTPUT, WATCHING = "Scoring", "Output", "Watching"
FORMATS = (
    "characters", "tagged", "dotted", "prepared", "csv", "tsv", "chat", "text", "textgrid", "elan"
)  # fmt: skip
GROUPINGS = ("speaker", "child", "language", "addressee", "hearing")
SPEC = (
    "SPEC is a learner's name, perhaps with parameters, as in lm or lm:half_life=6h. "
    "`streamseg learners` lists them."
)


def encoding_of(file: str) -> Option:
    text = f"Read the {file} file in this text encoding."
    return option(f"--{file}-encoding NAME", text, "the same as --encoding")


ENCODING_TEXT = "Read the files in this text encoding, such as latin-1 or utf-16."
_SPEECH = group(
    "Choosing speech from transcripts",
    option("--child NAME", "Keep only what this child heard.", "every child"),
    option(
        "--roles ROLES",
        'Keep only these speakers, as in "Mother,Father".',
        "all but the child and the media",
    ),
    option(
        "--addressee child|other",
        "Keep only what was said to the child, or only what was said to others.",
        "both",
        type=choice("child", "other"),
    ),
    option("--language CODES", 'Keep only these languages, as in "eng,spa".', "every language"),
    option(
        "--min-age AGE",
        'Keep what was heard from this age on. Write 18mo, or "1;6" for years;months, or '
        '"1;6.15" with days.',
    ),
    option("--max-age AGE", 'Keep what was heard up to this age. "2;0" keeps all of that month.'),
)
_SOUNDS = group(
    "Sounds",
    option(
        "--unit phone|syllable",
        "Choose the units, which are the smallest pieces that learners hear: single speech sounds "
        "(phones) or whole syllables.",
        "phone",
        type=choice("phone", "syllable"),
    ),
    option(
        "--syllabify HOW",
        "Say how syllables are found. `marks` uses the corpus's own. `word` and `utterance` give "
        "each vowel the longest possible run of consonants before it, within each word or across "
        "the utterance. Only `utterance` gives no word boundary away.",
        "marks if there are any, else utterance",
        type=choice("marks", "word", "utterance"),
    ),
    option(
        "--pronunciations FILE",
        "Turn spelled words into phones with this dictionary, in the format of CMUdict, the "
        "Montreal Forced Aligner or ipa-dict.",
    ),
    option(
        "--espeak LANGUAGE",
        "Turn spelled words into phones with the program espeak, in a language such as en-us.",
    ),
    option(
        "--alphabet NAME",
        "Say how the phones are written: ipa, arpabet (K IH1 T IY0), br (the Bernstein Ratner "
        "corpus's kIti) or letters.",
        "found from the file",
        type=choice("br", "ipa", "arpabet", "letters"),
    ),
    option(
        "--vowels PHONES",
        'List the phones that can be the core of a syllable, as in "a e i aɪ".',
        "the alphabet's vowels",
    ),
    option(
        "--inventory UNITS",
        "List every unit that may occur, with spaces between them.",
        "those that are heard",
    ),
    option(
        "--stress FILE",
        "Take stress from this file. It has a line for each utterance and a digit for each phone: "
        "2 for primary stress, 1 for secondary, and 0 for none.",
    ),
)
_FILES = group(
    "Reading the files",
    option(
        "--format NAME",
        "Name the corpus's format: chat (CHILDES), textgrid (Praat), elan, csv, tsv, text "
        "(ordinary spelling), characters (D6 kIti), tagged (k ɪ t i ;eword), dotted (K.IH1|T.IY0) "
        "or prepared (k ɪ t i, with no word boundaries).",
        "found from the file",
        type=choice(*FORMATS),
    ),
    option("--gold FILE", "Take the true words of a prepared corpus from this file."),
    option(
        "--morphemes FILE",
        "Also score against this file, which has the same utterances with spaces between their "
        "morphemes.",
    ),
    option("--word-separator TEXT", "Say what ends a word.", "the format's own, such as ;eword"),
    option(
        "--syllable-separator TEXT", "Say what ends a syllable.", "the format's own, such as ;esyll"
    ),
    option("--phone-separator TEXT", "Say what ends a phone.", "the format's own, such as a space"),
    option("--column NAME", "Read a table's utterances from this column.", "found by its header"),
    option("--age-column NAME", "Read the child's age from this column.", "found by its header"),
    option(
        "--age-unit UNIT",
        "Say whether that column counts days, weeks, months or years.",
        "as its header says, else months",
        type=choice("days", "weeks", "months", "years"),
    ),
    option(
        "--min-pause SECONDS",
        "In a TextGrid, end an utterance only at a silence of at least this length.",
        "any silence",
        type=float,
    ),
    option("--encoding NAME", ENCODING_TEXT, "utf-8"),
    *map(encoding_of, ("stress", "gold", "pronunciations")),
)


def reading_options(command: Decorated) -> Decorated:
    """Add an option for each reading setting but `source`. One that is not given is None."""
    return _SPEECH(_SOUNDS(_FILES(command)))


def learner_option(text: str, unless_given: str = "") -> Option:
    return option("--learner SPEC", text, unless_given, name="learners", multiple=True)


AFTER = option(
    "--after LOG", "Let the learners first hear all the speech in this log of an earlier run."
)
LIMIT = option("--limit N", "Use only the first N utterances.", "all", type=int)
SEED_TEXT = "Start all random choices from this number. The same seed gives the same result."
SEED = option("--seed N", SEED_TEXT, "0", type=int)
BLOCK = option(
    "--block N|TIME",
    "Score each stretch (block) of N utterances apart, to give a learning curve. A time such as "
    "1h works too.",
    "500",
)
HOLDOUT = option(
    "--holdout SHARE",
    "Keep this share of the utterances, such as 0.1, unheard, and test the learners on them at "
    "the end.",
    "0",
    type=float,
)
BY = option(
    "--by GROUPING",
    "Also give scores for each speaker, child, language, addressee or hearing (first or "
    "repeated). Name one of these five, and repeat the option for more.",
    multiple=True,
    callback=lambda context, option, names: names or None,
    type=choice(*GROUPINGS),
)
WORDS = option(
    "--words",
    "Count how often each word is found. Also score morphemes, and reasonable errors: wrong words "
    "that a child could still use.",
    default=None,
)
FUNCTION_WORDS = option(
    "--function-words WORDS",
    'List the function words, as in "el la de que". Joining only these is a reasonable error.',
    "those of spelled English",
)
scoring_options = group(SCORING, BLOCK, BY, WORDS, FUNCTION_WORDS, HOLDOUT)
SPEED = option(
    "--speed X",
    "Play the speech at X times its real speed, so that you can watch. It changes no result.",
    "as fast as possible",
    type=float,
)
PAUSED = option("--paused", "Start paused, on a terminal. Press n to step, or space to go on.")
JSON = option("--json", "Print the results as one JSON object, for scripts.", name="as_json")
FORCE = option("--force", "Overwrite files that exist already.")
OUT = option(
    "--out FILE",
    "Write the result to this file, in UTF-8.",
    "print it",
    callback=lambda context, option, name: None if name == "-" else name,
)
SWEEP_CORPUS = option(
    "--corpus PATH",
    "Say where a sweep's corpus, or its folder, is now. Repeat the option for several.",
    "beside the sweep's folder",
    multiple=True,
)
norms_options = group(
    "Comparing with children",
    option(
        "--norms wordbank|FILE",
        "Compare the words that were found with the ages at which children learn them. Those come "
        "from Wordbank, or from a CSV file with the columns word and aoa (age of acquisition).",
    ),
    option(
        "--norms-language NAME",
        "Use the ages for this language.",
        "the one that matches most words",
    ),
)
worker_options = group(
    "Sharing out the work",
    option("-j --jobs N", "Make N runs at a time.", "one for each processor core", type=int),
    option(
        "--scheduler ADDRESS",
        "Make the runs on the cluster of computers whose dask scheduler has this address.",
        "on this computer",
    ),
)
