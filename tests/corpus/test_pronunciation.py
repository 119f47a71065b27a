import shutil

import pytest
from support.corpus_views import digits, notes, said, vowels, words

from streamseg.corpus.phonology.pronunciation.espeak import _voices
from streamseg.errors import InputError

DICTIONARY = """\
;;; a comment
MY  M AY1
MY(1)  M IY0
TEA  T IY1
POT  P AA1 T
IT'S  IH1 T S
TEDDY  T EH1 D IY0
"""


def chat(*tiers, languages="eng"):
    headers = f"@Languages:\t{languages}\n@Participants:\tCHI Target_Child, MOT Mother\n"
    return headers + "".join(f"*MOT:\t{tier} .\n" for tier in tiers)


@pytest.mark.parametrize(
    "dictionary",
    [
        DICTIONARY,
        "\ufeff" + DICTIONARY.replace("\n", "\r\n\r\n"),
        DICTIONARY.replace("  ", "\t").lower().replace("t s", "t s # a note"),
        "Word,Phones\n" + DICTIONARY.replace("  ", ","),
    ],
)
def test_a_dictionary_pronounces_words(read, save, dictionary):
    corpus = read("It’s 'my' tea-pot, Teddy!", pronunciations=save(dictionary))
    assert said(corpus)[0].upper() == "IH.T.S M.AY T.IY.P.AA.T T.EH.D.IY"
    assert corpus.about.inventory.alphabet == "arpabet"
    assert digits(corpus.content.stress[:5]) == "22222"


def test_an_utterance_with_an_unknown_word_is_left_out_whole(read, save):
    text = "my wug\nmy tea\nblick wug pot\nmy xxx\n"
    corpus = read(text, pronunciations=save(DICTIONARY))
    assert said(corpus) == ["M.AY T.IY"] and corpus.content.lines.tolist() == [2]
    assert corpus.about.inventory.symbols == ("AY", "IY", "M", "T")
    assert corpus.about.left_out == {"unknown word": 2, "unintelligible word": 1}
    assert list(corpus.about.unknown_words.items()) == [("wug", 2), ("blick", 1)]
    with pytest.raises(InputError, match="commonest unknown words: wug"):
        read("wug", pronunciations=save(DICTIONARY))


@pytest.mark.parametrize(
    "dictionary",
    [
        "my\t0.2\t0.1\t1.0\t1.1\tm i\nmy\t0.99\t0.1\t1.0\t1.1\tm ɑ\nchin\t1\ttʃ ɪ n\nugh\tspn",
        "my 0.2 m i\nmy 1.0 m ɑ\nchin tʃ ɪ n",
        "my;0,2;m i\nmy;0,9;m ɑ\nchin;1;tʃ ɪ n",
        "My\t/mi/\nmy\t/ˈmɑ/, /mi/\nchin\t/t\u200dʃɪn/\nugh oh\t/ʌ o/",
        "my\tmɑ\nchin\tt\u200dʃɪn",
    ],
)
def test_dictionaries_of_other_formats(read, save, dictionary):
    corpus = read("My chin.\nUgh!", pronunciations=save(dictionary))
    assert said(corpus) == ["m.ɑ tʃ.ɪ.n"] and corpus.about.unknown_words == {"ugh": 1}


def test_a_dictionary_has_its_own_encoding(read, save):
    path = save("THÉ  T EY1\n".encode("latin-1"))
    assert said(read("Thé…", pronunciations=path, pronunciations_encoding="latin-1")) == ["T.EY"]
    with pytest.raises(InputError, match="--pronunciations-encoding"):
        read("Thé…", pronunciations=path)


@pytest.mark.parametrize(
    ("tier", "sounds"),
    [
        ("go to a can", "G.OW T.AH AH K.AE.N"),
        ("can I go to", "K.AH.N AY G.OW T.UW"),
        ("y(ou) (i)s (h)ere doin(g)", "Y Z IY.R D.UW.IH.N"),
        ("hmmm shhh &+fr &+th thin", "HH.M SH F.R TH TH.IH.N"),
        ("a@l s@ls it 's Naomi's", "EY EH.S.IH.Z IH.T S N.EY.OW.M.IY.Z"),
    ],
)
def test_cmudict_gives_the_sounds_that_were_made(read, data, tier, sounds):
    assert said(read(chat(tier), pronunciations=str(data / "lignos/cmudict.0.7a"))) == [sounds]


def test_a_dictionary_is_for_one_language_unless_more_are_asked_for(read, save):
    text = chat("my tea pot", "[- spa] tea", "my tea@s", languages="eng, spa")
    corpus = read(text, pronunciations=save(DICTIONARY))
    assert corpus.about.left_out == {"in another language": 2}
    assert read(text, pronunciations=save(DICTIONARY), language="eng,spa").about.length == 3


@pytest.mark.parametrize(
    "line", ["می\u200cروم نه", "2.5 1,000 7:30", "col·le EU:n a/b", "一九○○ 玛丽·居里", "ό,τι צה״ל"]
)
def test_cleaning_keeps_the_number_of_words(read, line):
    assert len(said(read(line, format="text"))[0].split()) == len(line.split())


def test_capitals_follow_the_language(read):
    assert words(read(chat("ILIK", "[- eng] IT", languages="tur, eng"))) == ["ılık", "it"]


def test_without_either_letters_are_the_units(read):
    corpus = read("Öö, käes!")
    assert corpus.about.inventory.unit == "letter" and "Letters are the units" in notes(corpus)
    assert vowels(corpus) == ["e", "ä", "ö"]
    assert read("שלום עולם.").about.inventory.vowels is None


@pytest.fixture
def espeak():
    backend = pytest.importorskip("phonemizer.backend").EspeakBackend
    try:
        _voices()
    except InputError:
        pytest.skip("needs espeak-ng")
    return backend


def test_espeak_is_found_where_its_windows_installer_puts_it(espeak, tmp_path, monkeypatch):
    real = espeak("en-us")._espeak.library_path
    monkeypatch.delenv("PHONEMIZER_ESPEAK_LIBRARY", raising=False)
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    (installed := tmp_path / "eSpeak NG" / "libespeak-ng.dll").parent.mkdir()
    shutil.copy(real, installed)
    try:
        espeak.set_library(str(tmp_path / "absent"))
        assert "en-us" in _voices.__wrapped__() and espeak.library() == str(installed)
    finally:
        espeak.set_library(str(real))


def test_espeak_never_fuses_words(read, espeak):
    assert len(espeak("en-us").phonemize(["out of the box"])[0].split()) < 4
    corpus = read("Out of the box.\nchew", espeak="en-us")
    assert len(said(corpus)[0].split()) == 4 and said(corpus)[1] == "tʃ.uː"
    assert corpus.about.inventory.stressed and corpus.about.inventory.alphabet == "ipa"


@pytest.mark.parametrize(
    ("voice", "tier", "sounds"),
    [
        ("en-us", "a cup to hold", "ɐ kʌp tə hoʊld"),
        ("en-us", "I want to", "aɪ wɔnt tuː"),
        ("en-us", "(h)ere c(a)n sit(ting) goin(g)", "ɪɹ kn sɪt ɡoʊɪn"),
        ("en-us", "mm-hm sshh grrr", "mhm ʃ ɡɹ"),
        ("en-us", "&+k &+kn knee", "k n niː"),
        ("en-us", "a@l b@ls u_s_a", "eɪ biːz juːɛseɪ"),
        ("en-us", "Pat 's dog 's in", "pæt s dɑːɡ z ɪn"),
        ("fr-fr", "j' y vais qu' il c' est t(u) p(e)tit", "ʒ i vɛ k il s ɛ t pti"),
        ("it", "c' era l' orso", "tʃ ɛra l orso"),
        ("de", "das is(t) (ei)ne", "das ɪs nə"),
        ("pl", "w domu w tym", "v dɔmu f tɨm"),
        ("ru", "к нам", "k nɑm"),
        ("tr", "ILIK", "ɯɫɯk"),
    ],
)
def test_espeak_gives_the_sounds_that_were_made(read, espeak, voice, tier, sounds):
    assert said(read(chat(tier, languages=""), espeak=voice))[0].replace(".", "") == sounds


@pytest.mark.parametrize(
    ("voice", "known", "unknown"),
    [
        ("en-us", "street", ["dvd", "mbala", "a/c", "犬", "папа"]),
        ("fr-fr", "le", ["football", "tgv"]),
        ("ja", "いぬ", ["犬", "飲む"]),
    ],
)
def test_what_espeak_spells_out_or_hands_on_is_unknown(read, espeak, voice, known, unknown):
    corpus = read("\n".join([known, *unknown]), espeak=voice, format="text")
    assert corpus.about.unknown_words == dict.fromkeys(unknown, 1)


def test_espeak_reads_each_language_in_its_own_voice(read, espeak):
    text = chat("un fish@s", "[- eng] fish", "[- eng] un@s", "un mot@s:xyz", languages="spa, eng")
    corpus = read(text, espeak="es")
    assert said(corpus) == ["u.n f.ɪ.ʃ", "f.ɪ.ʃ", "u.n"]
    assert corpus.about.left_out == {"in another language": 1}
    assert said(read(chat("[- eng] fish", languages="spa, eng"), espeak="es")) == ["f.ɪ.ʃ"]


def test_an_unknown_language_is_refused(read, espeak):
    with pytest.raises(InputError, match="Did you mean 'en-us'"):
        read("hello", espeak="en_us")
