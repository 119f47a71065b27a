import subprocess

import pytest
from support.processes import finish, scores
from support.terminals import WINDOWS, on_terminal

import streamseg

RUN = ["run", "--learner", "lm", "--limit", 50, "--block", 20]
posix = pytest.mark.skipif(WINDOWS, reason="it needs a pseudo-terminal's modes")


def test_a_run_and_its_replay_obey_the_same_keys(tmp_path):
    log = tmp_path / "log"
    for command in ([*RUN, "--log", log], ["replay", log]):
        with on_terminal(*command, "--paused") as terminal:
            terminal.shows("paused")
            for keys, text in {
                "nn": " 2/50",
                "b": " 20/50",
                "?": "page 1",
                " bb": " 50/50",
            }.items():
                terminal.press(keys)
                terminal.shows(text)
            terminal.press("n")
            terminal.shows("First answers")
            assert terminal.status() == 0
    assert scores(streamseg.replay(log)) == scores(streamseg.run(learners="lm", limit=50, block=20))


@posix
def test_ctrl_c_leaves_the_terminal_as_it_was():
    import termios

    def echoes():
        return bool(termios.tcgetattr(terminal._ours)[3] & termios.ECHO)

    with on_terminal(*RUN, "--paused") as terminal:
        terminal.shows("paused")
        terminal.press("n")
        terminal.shows(" 1/50")
        assert not echoes()
        terminal.press("\x03")
        terminal.shows("incomplete: the run was interrupted")
        assert terminal.status() == 130 and echoes()
        assert terminal._printed.rfind(b"\x1b[?25h") > terminal._printed.rfind(b"\x1b[?25l")


@posix
def test_a_typed_corpus_is_not_taken_for_keys():
    with on_terminal("run", "--corpus", "-", "--alphabet", "br", "--learner", "lm") as terminal:
        for line in ("b 6 n\n", "nbn b\n", "\x04"):
            terminal.press(line)
        terminal.shows("2 utterances, 5 words")
        assert terminal.status() == 0


def test_pausing_needs_keys():
    status, _, err = finish(*RUN, "--paused")
    assert status == 2 and "needs a terminal" in err


@pytest.mark.skipif(WINDOWS, reason="its pipes have no inode by which two are known to be one")
def test_nothing_is_said_twice_in_one_place():
    noted = [*RUN, "--unit", "syllable"]
    lines = finish(*noted, stderr=subprocess.STDOUT)[1].splitlines()
    told = [line for line in lines if line]
    assert len(set(told)) == len(told) and not any(
        line.startswith("utterances 50/") for line in told
    )
    _, out, err = finish(*noted)
    assert "baseline" in out and "baseline" in err and "(precision)" in err
