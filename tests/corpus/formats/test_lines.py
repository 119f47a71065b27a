"""Files with an utterance on each line."""

import hashlib
import unicodedata

import pytest
from support.corpus_views import digits, load, notes, said, vowels, words

from streamseg import limits
from streamseg.corpus.read import files
from streamseg.corpus.storage import pieces
from streamseg.errors import InputError

SAMPLES = {
    "characters": ("gEt D6 m&t\nb&d k&t\n", ["g.E.t D.6 m.&.t", "b.&.d k.&.t"], "br"),
    "syllables": ("pV/pi nYs\nR^n\n", ["p.V.p.i n.Y.s", "R.^.n"], None),
    "ipa": ("tʰiː t͡ʃãi\nðə\n", ["tʰ.iː t͡ʃ.ã.i", "ð.ə"], "ipa"),
    "tagged": ("m aɪ ;eword ʃ uː ;eword\nɡ oʊ ;eword\n", ["m.aɪ ʃ.uː", "ɡ.oʊ"], "ipa"),
    "boundaries": ("m aɪ WORD_BOUNDARY ʃ uː\nɡ oʊ\n", ["m.aɪ ʃ.uː", "ɡ.oʊ"], "ipa"),
    "dotted": ("P.AH1|P.IY0 R.AE1.N\nOW1\n", ["P.AH.P.IY R.AE.N", "OW"], "arpabet"),
    "text": ("It's a pup, Jo!\nYes--no.\n", ["i.t.s a p.u.p j.o", "y.e.s n.o"], "letters"),
}
SAVED = {
    "plain": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\t\n"),
    "no last line end": str.rstrip,
    "stray spaces": lambda text: " " + text.replace(" ", "  ").replace("\n", " \n"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_format_is_recognised_however_it_was_saved(read, sample, saved):
    text, expected, alphabet = SAMPLES[sample]
    corpus = read(SAVED[saved](text))
    assert said(corpus) == expected
    assert corpus.about.inventory.alphabet == alphabet
    assert not corpus.about.left_out


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_size_of_blocks_and_pieces_is_invisible(read, monkeypatch, sample):
    monkeypatch.setattr(files, "BLOCK_BYTES", 3)
    monkeypatch.setattr(pieces, "PIECE_UTTERANCES", 2)
    text, expected, _ = SAMPLES[sample]
    corpus = read((text + "\n").replace("\n", "\r\n") * 3)
    assert said(corpus) == expected * 3
    assert corpus.content.lines.tolist() == [1, 2, 4, 5, 7, 8]


def test_the_inventory_is_sorted_and_composed(read):
    corpus = read("z a\u0303 ;eword\n\u00e3 b ;eword\n")
    assert corpus.about.inventory.symbols == ("b", "z", "\u00e3")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (";eword a  b ;esyll ;esyll ;eword ;eword c ;esyll ;eword ;eword", "a.b c"),
        ("/kI//tI/ /  D6/", "k.I.t.I D.6"),
        ("K..IH1.||T.IY0| .OW1.", "K.IH.T.IY OW"),
    ],
)
def test_doubled_and_trailing_separators_make_no_empty_units(read, text, expected):
    assert said(read(text)) == [expected]


def test_a_line_of_separators_is_counted(read):
    corpus = read("a ;eword\n;eword\n\nb ;eword\n")
    assert corpus.about.left_out == {"no words": 1}
    assert corpus.content.lines.tolist() == [1, 4]


def test_no_phone_is_taken_for_a_marker(read):
    phones = ["UB", "_", "#", "$", "<s>", "None", "nan", "\\n", "|", "eword", "0"]
    assert said(read(" ".join(phones) + " ;eword")) == [".".join(phones)]


def test_a_stuck_comma_is_pointed_out_and_kept(read):
    corpus = read("s^ ə- ?ɑ ;eword\nb ə, ;eword\n")
    assert said(corpus) == ["s^.ə-.?ɑ", "b.ə,"]
    [note] = corpus.about.notes
    assert "'ə,'" in note and "line 2" in note and "s^" not in note


def test_the_symbols_of_br_are_phones(read):
    corpus = read("k#d m%n &t h( t) D* Iv~\n")
    assert set("#%&()*~") <= set(vowels(corpus))
    assert not corpus.about.notes


def test_a_stranger_in_a_known_alphabet_is_pointed_out(read):
    corpus = read("gEt D6 m&t\n" * 20 + "jEs\n")
    assert corpus.about.inventory.vowels is None
    assert "would be br but for: 'j'" in notes(corpus) and "line 21" in notes(corpus)


@pytest.mark.parametrize(
    ("text", "separators"),
    [
        ("a_b-c_d#e_f#", {"word": "#", "syllable": "-", "phone": "_"}),
        ("a_b=c_d e_f", {"word": " ", "syllable": "=", "phone": "_"}),
        ("a b . c d\te f", {"word": "\\t", "syllable": "."}),
        ("ab|cd||ef", {"word": "||", "syllable": "|", "phone": ""}),
    ],
)
def test_separators_can_be_named(read, text, separators):
    corpus = read(text, **{f"{level}_separator": value for level, value in separators.items()})
    assert said(corpus) == ["a.b.c.d e.f"]
    assert digits(corpus.content.syllables) == "010101"


def test_a_line_may_end_in_half_a_separator(read):
    assert said(read("ab||c|\nd||e\n", word_separator="||", format="characters")) == [
        "a.b c.|",
        "d e",
    ]


def test_vowels_can_be_named(read):
    assert "vowels are unknown" in notes(read("pV/pi nYs\n"))
    for named in ("ViY", "V, i, Y", ("V", "i", "Y", "Q")):
        assert vowels(read("pV/pi nYs\n", vowels=named)) == ["V", "Y", "i"]
    assert said(read("ʃaɪn ðaɪ", vowels="aɪ a ɪ")) == ["ʃ.aɪ.n ð.aɪ"]


def test_ipa_nuclei_are_vowel_letters_and_syllabic_consonants(read):
    assert vowels(read("n̩ n ɐ̃ ʔe j ;eword")) == ["n̩", "ɐ̃", "ʔe"]


@pytest.mark.parametrize(
    "text",
    [
        "t ə ;esyll m ˈeɪ ;esyll t ˌoʊ ;esyll ;eword m i ;esyll ;eword",
        "t ə m ˈeɪ t ˌoʊ ;eword m i ;eword",
        "t ə ˈ m eɪ ˌt oʊ ;eword m i ;eword",
        "T.AH0|M.EY1|T.OW2 M.IY0",
        "T AH0 M EY1 T OW2 ;eword M IY0 ;eword",
    ],
)
def test_marked_stress_covers_its_syllable(read, text):
    corpus = read(text)
    assert digits(corpus.content.stress) == "00221100"
    assert corpus.about.inventory.stressed


def test_blank_lines_do_not_shift_a_stress_file(read, save):
    corpus = read("\nkIti\n\n\nD6 m&t\n", stress=save("2200\n00222\n\n"))
    assert digits(corpus.content.stress) == "220000222"


@pytest.mark.parametrize(
    ("stress", "message"),
    [
        ("2200\n\n00 22\n", r"line 3 has 4 stress digits, but .* line 2 has 5 phones"),
        ("2200\n", "line 2 has no match"),
        ("2200\n00 222\n2\n", "line 3 has no match"),
        ("2200\n00 232\n", "line 2: '232' is not stress"),
        ("\n", "is empty"),
    ],
)
def test_stress_out_of_step_is_refused(read, save, stress, message):
    with pytest.raises(InputError, match=message):
        read("kIti\nD6 m&t\n", stress=save(stress))


def test_a_prepared_file_takes_its_words_from_gold(read, save):
    corpus = read("ʃ u\u0303 tʃ a\n\nAH0 b\n", gold=save("\nʃ\u0169 tʃa\nAH0b\n"))
    assert said(corpus) == ["ʃ.\u0169 tʃ.a", "AH0.b"]


@pytest.mark.parametrize(
    ("gold", "message"),
    [("ab\nt ʃa", "line 2: a word ends inside"), ("ab\ntʃ o", "line 2 has 'tʃo'")],
)
def test_gold_that_does_not_match_is_refused(read, save, monkeypatch, gold, message):
    monkeypatch.setattr(pieces, "PIECE_UTTERANCES", 1)
    with pytest.raises(InputError, match=message):
        read("a b\ntʃ a\n", gold=save(gold))


@pytest.mark.parametrize("text", ["a", "a\n", "a ;eword", "AH1", "ə"])
def test_one_unit_is_a_corpus(read, text):
    for unit in ("phone", "syllable"):
        corpus = read(text, unit=unit, vowels="a AH ə")
        assert corpus.content.units.tolist() == [0] and corpus.content.gold.tolist() == [True]


@pytest.mark.parametrize(
    "text",
    ["It Iz", "b I g d O g\n", "hh ay dh eh r\n", "beɪ.bi ɡoʊ\n", "1\tgEt It\n2\tD6 m&t\n"],
)
def test_a_doubtful_format_is_never_guessed(read, text):
    with pytest.raises(InputError, match=r"in doubt.*--format"):
        read(text)


def test_format_settles_a_doubt(read):
    assert words(read("It Iz", format="text")) == ["it iz"]
    assert words(read("It Iz", format="characters")) == ["It Iz"]


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("", {}, "is empty"),
        (" \n\n", {}, "is empty"),
        ("?! ...", {"format": "text"}, r"empty once .*no words: 1"),
        ("ok\ncafé\n".encode("cp1252"), {}, r"line 2: .*decoded as utf-8.*--encoding"),
        ("a b".encode("utf-16-le"), {}, "--encoding"),
        ("a", {"encoding": "rot13"}, "unknown encoding"),
        ("My corpus\na b ;eword\nb ;eword\n", {}, "line 1: 'My corpus' has no ;eword"),
        ("a ;eword\na ;eword\nb ;EWORD a ;eword", {}, "line 3: the tag ';EWORD'"),
        ("a ;esyll b ;esyll", {}, "line 1: the tag ';esyll'"),
        ("ab cd", {"word_separator": "#"}, "no line has the word separator"),
        ("a|b", {"word_separator": "|", "syllable_separator": "||"}, "cannot be told apart"),
        ("gEt\njEs", {"alphabet": "br"}, "line 2: 'j' is not in the br alphabet"),
        ("gEt\nyEs", {"inventory": "gEty"}, "line 2: 's' is not in the inventory"),
        ("gEt", {"vowels": "aiu"}, "none of the --vowels"),
        ("gEt", {"min_age": 12}, "--min-age does not apply"),
        ("a ;eword", {"espeak": "en-us"}, "--espeak does not apply"),
        ("a b", {"format": "prepared"}, "--gold"),
    ],
)
def test_wrong_input_is_explained(read, content, settings, message):
    with pytest.raises(InputError, match=message):
        read(content, **settings)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_can_be_named(read, encoding):
    assert words(read("Ça va.\r\n".encode(encoding), encoding=encoding)) == ["ça va"]


def test_missing_corpora_are_named(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        load(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="Did you mean 'br-stress'"):
        load("br_stress")


def test_limits(read, monkeypatch):
    longest = "a " * limits.UTTERANCE_UNITS + ";eword\n"
    assert read(longest).content.lengths.tolist() == [limits.UTTERANCE_UNITS]
    with pytest.raises(InputError, match="line 3: the utterance has 10,001 units"):
        read(longest + "\nb " + longest)
    with pytest.raises(InputError, match="line 2: the line is over"):
        read("a\n" + "a" * (limits.LINE_CHARACTERS + 1))
    monkeypatch.setattr(limits, "INVENTORY_UNITS", 2)
    with pytest.raises(InputError, match="3 distinct units"):
        read("a b c ;eword")


def test_the_digest_covers_every_file(read, save):
    assert read("kIt\n").about.sha256 == hashlib.sha256(b"kIt\n").hexdigest()
    assert len({read("kIt\n", stress=save(s)).about.sha256 for s in ("222", "000", "222")}) == 2
