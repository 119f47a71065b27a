"""From settings to a corpus: a reader takes down words, which are sounded out and assembled."""

from dataclasses import replace
from pathlib import Path

import msgspec

from streamseg.corpus import catalogue
from streamseg.corpus.corpus import About, Corpus
from streamseg.corpus.phonology.phones import lists_syllables
from streamseg.corpus.phonology.pronunciation.transcripts import commonest_unknown, pronouncer
from streamseg.corpus.read.arrays.assembly import Draft
from streamseg.corpus.read.companions.texts import read_companion, read_gold, read_stress, read_text
from streamseg.corpus.read.files import TextFiles, shown
from streamseg.corpus.read.formats.readers import READERS, read_source
from streamseg.corpus.read.inference import settled_format
from streamseg.corpus.read.notations import check_untagged_lines
from streamseg.corpus.read.stdin import read_arriving
from streamseg.corpus.read.transcript import Transcript, Written
from streamseg.corpus.read.voicing import Voice, Voiced
from streamseg.corpus.settings import STANDARD_INPUT, CorpusSettings
from streamseg.corpus.speech import Inventory
from streamseg.errors import InputError, Tell, silent


def load_corpus(settings: CorpusSettings, tell: Tell = silent) -> Corpus:
    """The corpus that the settings describe. Lines on standard input are read as they arrive.

    `tell` is given messages for the user, such as the citation of a corpus that is fetched.
    """
    # All but plain lines are put in order of age, which takes the whole of them.
    whole = any(settings.format in reader.formats for reader in READERS)
    if settings.source == STANDARD_INPUT and not whole:
        return read_arriving(settings)
    return read_corpus(settings, tell)


def read_corpus(
    settings: CorpusSettings,
    tell: Tell = silent,
    needs_gold: bool = True,
    source_files: TextFiles | None = None,
) -> Corpus:
    """The whole corpus, even from standard input.

    Unless it `needs_gold`, a prepared file may come alone; each utterance is then one word.
    `source_files` reads the source, if that alone has another encoding than the settings give.
    """
    about, spelling = About(shown(settings.source), Inventory(()), None), None
    if listing := catalogue.find(settings.source):
        about, settings = _from_catalogue(listing, settings, tell)
        spelling = catalogue.locate(listing.spelling) if listing.spelling else None
    files = source_files or TextFiles(settings.encoding)
    written = _with_format(read_source(settings, files), settings, about.name)
    files = files.encoded(settings.encoding, "--encoding")
    if written.format != "prepared":
        settings.refuse(["gold"], f"{about.name} has its own word boundaries")
    elif needs_gold and settings.gold is None:
        raise InputError(
            f"{about.name} is a prepared file, without word boundaries. Add --gold FILE."
        )
    if spelling:
        written = written._replace(transcript=_with_spelling(written.transcript, spelling))
    corpus = _draft(written, about, settings, files).corpus()
    return replace(corpus, paths=(*files.paths, *filter(None, [spelling])))


def _from_catalogue(
    listing: catalogue.Listing, settings: CorpusSettings, tell: Tell
) -> tuple[About, CorpusSettings]:
    about = About(
        settings.source,
        Inventory(()),
        None,
        citation=listing.citation,
        synthetic=listing.synthetic,
        label="synthetic, model-written" if listing.synthetic else "synthetic",
    )
    paths = {name: str(path) for name, path in catalogue.fetch(settings.source, tell).items()}
    defaults = listing.settings | paths
    unset = {name: value for name, value in defaults.items() if getattr(settings, name) is None}
    return about, settings.replace(**unset, source=paths["source"])


def _with_format(written: Written, settings: CorpusSettings, name: str) -> Written:
    transcript, format, separator = written
    if format is None and separator is None:
        transcript = transcript.without_blanks()
    if not len(transcript):
        raise _nothing_left(name, transcript, {})
    transcript = transcript.keeping(transcript.frequencies > 0)
    format = format or settled_format(transcript, separator, settings)
    return Written(transcript, format, separator)


def _with_spelling(transcript: Transcript, path: Path) -> Transcript:
    """The file stays out of the corpus's digest, since it changes nothing that is heard."""
    spelling = read_text(str(path), TextFiles())
    in_step = len(spelling) == len(transcript)
    return transcript.with_tier("spelling", spelling) if in_step else transcript


def _draft(written: Written, about: About, settings: CorpusSettings, files: TextFiles) -> Draft:
    transcript, format, separator = written
    assert format is not None
    syllables = settings.inventory if format != "prepared" and lists_syllables(settings) else None
    if syllables:
        settings = settings.replace(inventory=None)
    spelled = pronouncer(settings, files) if format == "text" else None
    voice = Voice(format, separator, transcript.words, settings, spelled)
    voiced = voice(transcript)
    check_untagged_lines(transcript, voice.notation)
    unknown_words = commonest_unknown(voice.unknown_words)
    if not len(voiced.transcript):
        raise _nothing_left(about.name, transcript, unknown_words)
    voiced = _with_companions(voiced, settings, files)
    about = msgspec.structs.replace(
        about,
        sha256=files.sha256,
        files=transcript.names,
        left_out=dict(transcript.left_out.most_common()),
        unknown_words=unknown_words,
        notes=tuple(transcript.notes),
    )
    return Draft(about, voiced, settings, syllables)


def _with_companions(voiced: Voiced, settings: CorpusSettings, files: TextFiles) -> Voiced:
    transcript = voiced.transcript
    if settings.stress is None:
        settings.refuse(["stress_encoding"], "there is no --stress file")
    else:
        own = files.encoded(settings.stress_encoding, "--stress-encoding")
        stress = read_stress(settings.stress, own, transcript, voiced.sizes)
        transcript = transcript.with_tier("stress", stress)
    if settings.gold is None:
        settings.refuse(["gold_encoding"], "there is no --gold file")
    else:
        own = files.encoded(settings.gold_encoding, "--gold-encoding")
        transcript = transcript.with_tier("gold", read_gold(settings.gold, own, transcript))
    if settings.morphemes is not None:
        pieces = read_companion(settings.morphemes, files, transcript)
        transcript = transcript.with_tier("pieces", pieces)
    return voiced._replace(transcript=transcript)


def _nothing_left(name: str, transcript: Transcript, unknown_words: dict[str, int]) -> InputError:
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in transcript.left_out.items())
    if not reasons:
        return InputError(f"{name} is empty: it has no utterances.")
    hint = f" The commonest unknown words: {', '.join(unknown_words)}." if unknown_words else ""
    return InputError(f"{name} is empty once utterances are left out ({reasons}).{hint}")
