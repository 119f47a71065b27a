"""What is not shown to be a format that is read is refused, by its name or its first odd line."""

import gzip

import pytest
from support.corpus_views import said, words

import streamseg
from streamseg.errors import InputError

FOREIGN = {
    "LENA": '<?xml version="1.0"?>\n<!DOCTYPE ITS>\n<ITS fileName="e1">\n',
    "TalkBank XML": '<?xml version="1.0"?>\n\n<CHAT Lang="eng">\n<u><w>hi</w></u>',
    "XML": '<Trans version="1">\n<Turn>hello there</Turn>\n',
    "HTML": "<!doctype html>\n<p>Not found.</p>",
    "Buckeye": "signal s01\ntype 0\nnfields 3\n#\n   0.10  121 okay; ow k ey; k ey; UH\n",
    "subtitles": "1\n00:00:01,000 --> 00:00:02,000\nHello there.\n",
    "CoNLL-U": "# text = Hi\n1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n",
    "JSON": '[\n  {"text": "hello there"}\n]',
    "Praat file": 'File type = "ooTextFile"\nObject class = "Pitch 1"\n',
    "xlsx": b"PK\3\4\x14\0\0\0",
    "compressed": gzip.compress(b"hello"),
    "sound": b"RIFF\n\0\0\0WAVEfmt ",
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_known_format_is_refused_by_name(read, save, kind):
    for settings in ({}, {"format": "text"}, {"encoding": "latin-1"}):
        with pytest.raises(InputError, match=f"{kind}.*which is not read"):
            read(FOREIGN[kind], **settings)
    with pytest.raises(InputError, match=kind):
        streamseg.segment(save(FOREIGN[kind]), "random")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Look, a cat.\nIt's here.\n\nSee <b>it</b>.\n", "line 4: .*'<'"),
        ("Look, a cat.\nMOT,see it.\n", "line 2: .*','"),
        ("Look,a,cat.\nIt's,here.\nYes.\n", "line 1: .*','"),
        ("Look.\nA cat.\nMOT,see it.\n", "line 3: .*','"),
        ("k ae * t.| s ih.\nd ao *. g.|\n", r"line 1: .*'\*', '\|'"),
        ("k-ae-t-| s-ih-t-|\n", r"line 1: .*'\|'"),
        (" ".join(f"k-{a}-{b}" for a in "aeiouy" for b in "bdfgklmnp"), "'-' or '_' may part"),
        ("ðə kæt\nðə | dɔɡ\n", r"line 2: .*'\|'"),
        ("k ɪ ;eword\nk ɪ . t i ;eword\n", r"line 2: .*'\.'"),
        ("l ə ;eword\n(en) k æ t (fr) ;eword\n", r"line 2: \(en\) \(fr\)"),
        ("ぁあ ぃ\n〈あ 。\n", "line 2: .*'〈', '。'"),
        ("see the cat\nit is a cat\nthe bigCat\n", "line 3: .*'bigCat'"),
        ("MOT: see the cat.\nFAT: it's here.\n", "columns.*'MOT: see"),
        ("0.5 1.25 see the cat.\n1.5 2.0 it's here.\n", "columns"),
        ("s01 see it.\ns02 it's here.\ns03 is it?\n", "columns"),
        ("cat\tkæt\ndog\tdɔɡ\n", "columns"),
        ("00 22\n2 000\n", "in doubt"),
    ],
)
def test_lines_that_fit_no_format_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_dictionary_does_not_make_markup_spelling(read, save):
    with pytest.raises(InputError, match=r"line 1: .*'='"):
        read("up = up\n", pronunciations=save("UP  AH1 P\n"))


def test_ordinary_punctuation_is_spelling(read):
    text = "“Well…” said Jo (again) – it's $1,000 & 3.5%!\n¿Sí? Uh-oh: ice+cream , see .\n"
    assert words(read(text))[1] == "sí uhoh icecream see"


def test_a_space_that_was_left_out_after_a_comma_parts_words(read):
    assert words(read("Yes,please.\nNo, thanks.\nLook.\n")) == ["yes please", "no thanks", "look"]


def test_the_format_or_the_separators_settle_it(read):
    assert words(read("A *big* cat.\n", format="text")) == ["a big cat"]
    assert said(read("k-ae-|t-ih-|\n", phone_separator="-", word_separator="|")) == ["k.ae t.ih"]
