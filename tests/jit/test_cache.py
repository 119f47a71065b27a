"""The kernel cache, through a copy of its modules and a tiny kernel.

On Linux each run is a fork of one process that has numba warmed up, as starting it takes a second.
"""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support.processes import ROOT, cache_in, environment

from streamseg.jit import cache

CAN_FORK = sys.platform == "linux"

TINY = """
from streamseg.constants import FACTOR
from streamseg.jit import kernel

@kernel
def scale(x):
    return FACTOR * x

@kernel
def first(pair):
    return pair.a

def adder(n):
    return kernel(lambda x: x + n)
"""
RUN = """
import json, os, shutil, sys, traceback
import llvmlite.binding, numpy, platformdirs

def run(line):
    folder, variables, before, expression = json.loads(line)
    os.chdir(folder)
    os.environ.update(variables)
    sys.path.insert(0, folder)
    exec("from streamseg import notices, tiny; from streamseg.jit import machine", globals())
    exec(before, globals())
    compiled = []
    notices.LISTENERS.append(compiled.append)
    print(json.dumps([eval(expression), bool(compiled)]), flush=True)
"""
FORKS = f"""{RUN}
import numba
numba.njit(lambda x: 2 * x)(1)
for line in sys.stdin:
    if not os.fork():
        try:
            run(line)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    if status := os.wait()[1]:
        print(json.dumps(["died", status]), flush=True)
"""
BOTH = "[tiny.scale(7), tiny.scale(0.5)]"
COMPILED, LOADED = [21, True], [21, False]


@pytest.fixture(scope="module")
def in_new_process():
    """Takes a line for RUN, and gives the line that it prints."""
    python = [sys.executable, "-BP", "-c"]
    if not CAN_FORK:
        yield lambda line: subprocess.check_output([*python, f"{RUN}run(sys.argv[1])", line])
        return
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*python, FORKS], **pipes) as forks:
        yield lambda line: print(line, file=forks.stdin, flush=True) or forks.stdout.readline()


@pytest.fixture
def own_cache(monkeypatch, tmp_path):
    for name, value in cache_in(tmp_path / "cache").items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def package(tmp_path):
    others = {path.name for path in ROOT.glob("streamseg/*/")} - {"jit"}
    ignore = shutil.ignore_patterns(*others)
    folder = shutil.copytree(ROOT / "streamseg", tmp_path / "streamseg", ignore=ignore)
    (folder / "__init__.py").write_text("")
    (folder / "constants.py").write_text("FACTOR = 3")
    (folder / "tiny.py").write_text(TINY)
    return folder


@pytest.fixture
def run(in_new_process, package):
    """Gives an expression's value in a new process, and whether anything was compiled."""

    def run(expression="tiny.scale(7)", before=""):
        request = [str(package.parent), cache_in(package.parent / "cache"), before, expression]
        return json.loads(in_new_process(json.dumps(request)))

    return run


def files(tmp_path):
    found = (tmp_path / "cache").rglob("*")
    return sorted(path for path in found if path.is_file() and path.suffix != ".lock")


def zeroed(content):
    return content[:2000] + bytes(4096) + content[6096:]


DAMAGE = {
    "emptied": lambda own, other: b"",
    "truncated": lambda own, other: own[:-1],
    "zeroed": lambda own, other: zeroed(own),
    "lengthened": lambda own, other: own + b"\0",
    "swapped": lambda own, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_costs_one_compile(run, tmp_path, damage):
    assert run(BOTH) == [[21, 1.5], True]
    one, two = files(tmp_path)
    contents = one.read_bytes(), two.read_bytes()
    one.write_bytes(DAMAGE[damage](*contents))
    two.write_bytes(DAMAGE[damage](*reversed(contents)))
    assert [run(BOTH), run(BOTH)] == [[[21, 1.5], True], [[21, 1.5], False]]


def test_every_byte_of_a_file_is_checked(own_cache, tmp_path):
    entry = cache.Entry("compiler", "kernel", b"source")
    entry.write(b"content")
    assert entry.read() == b"content"
    [file] = files(tmp_path)
    whole = file.read_bytes()
    for at, byte in enumerate(whole):
        file.write_bytes(whole[:at] + bytes([byte ^ 1]) + whole[at + 1 :])
        assert entry.read() is None


OBSTACLES = {
    "full": "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))",
    "replaced by a file": "shutil.rmtree('cache'); open('cache', 'w').close()",
    "read-only": "os.system('chmod -R a+rX,a-w .'); os.getuid() or os.setuid(65534)",
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_a_kernel_that_cannot_be_saved_runs_and_leaves_nothing(run, tmp_path, obstacle):
    if sys.platform == "win32" and obstacle != "replaced by a file":
        pytest.skip("Windows has neither limits on a process's files nor read-only folders")
    assert run(before=f"tiny.scale(0.5); {OBSTACLES[obstacle]}") == COMPILED
    assert len(files(tmp_path)) == (obstacle != "replaced by a file")


def test_a_folder_removed_during_a_run_is_made_again(run):
    assert [run(before="tiny.scale(0.5); shutil.rmtree('cache')"), run()] == [COMPILED, LOADED]


@pytest.mark.skipif(not CAN_FORK, reason="it races against a fork")
def test_two_processes_that_compile_at_once_keep_each_others_work(run):
    race = "other = os.fork(); [tiny.scale(x) for x in ((7, 0.5) if other else (0.5, 7))]"
    run(before=f"{race}; os.wait() if other else os._exit(0)")
    assert run(BOTH) == [[21, 1.5], False]


def test_a_suspended_process_keeps_no_other_waiting_for_ever(own_cache, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "LONGEST_WAIT", 0.05)
    entry = cache.Entry("compiler", "kernel", b"source")
    with entry.turn(), entry.turn():
        entry.write(b"content")
    assert entry.read() == b"content"


def test_a_kernel_is_loaded_without_numba(run, package):
    assert run() == COMPILED
    script = "import sys, streamseg.tiny as t; print(t.scale(7), 'numba' in sys.modules)"
    env = environment(PYTHONPATH=str(package.parent), **cache_in(package.parent / "cache"))
    assert subprocess.check_output([sys.executable, "-Pc", script], env=env).strip() == b"21 False"


@pytest.mark.parametrize(
    "change",
    [
        "llvmlite.binding.get_host_cpu_name = lambda: 'generic'",
        "cpu = machine.cpu(); machine.cpu = lambda: (*cpu[:2], '')",
        "sys.version += '+'",
        "llvmlite.__version__ += '+'",
        "numpy.__version__ += '+'",
        "os.environ['NUMBA_BOUNDSCHECK'] = '00'",
    ],
)
def test_each_cpu_and_version_has_its_own_folder(run, tmp_path, change):
    assert [run(), run(before=change), run()] == [COMPILED, COMPILED, LOADED]
    assert len({file.parent for file in files(tmp_path)}) == 2


def test_a_changed_kernel_outside_the_package_compiles_again(run, tmp_path):
    for factor in (3, 4):
        (tmp_path / "own.py").write_text(TINY.replace("FACTOR * x", f"{factor} * x"))
        assert run("own.scale(7)", "import own") == [7 * factor, True]
    assert len(files(tmp_path)) == 1


def test_nothing_is_saved_once_the_package_has_changed_under_a_process(run, tmp_path):
    assert run(before="open('streamseg/tiny.py', 'a', 1).write('# edited\\n')") == COMPILED
    assert files(tmp_path) == []


def test_closures_and_tuples_of_one_name_are_told_apart(run):
    assert [run(f"tiny.adder({n})(1)") for n in (1, 2, 1)] == [[2, True], [3, True], [2, False]]
    pair = "from collections import namedtuple; Pair = namedtuple('Pair', '{}')"
    firsts = [run("tiny.first(Pair(1, 2))", pair.format(fields)) for fields in ("a b", "b a")]
    assert firsts == [[1, True], [2, True]]


def test_the_least_used_folders_are_dropped(own_cache, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "FOLDERS_KEPT", 3)
    entries = [cache.Entry(cpu, "kernel", b"") for cpu in range(4)]
    for entry in entries[:3]:
        entry.write(b"code")
        for file in files(tmp_path):
            os.utime(file.parent, (0, file.parent.stat().st_mtime - 60))
    entries[0].read()
    entries[3].write(b"code")
    assert [entry.read() for entry in entries] == [b"code", None, b"code", b"code"]


@pytest.mark.parametrize("file", ["constants.py", "constants.toml"])
def test_a_constant_changed_in_a_file_without_kernels_compiles_again(run, package, file):
    if file.endswith(".toml"):
        reader = f"import tomllib; globals().update(tomllib.load(open('streamseg/{file}', 'rb')))"
        (package / "constants.py").write_text(reader)
    (package / file).write_text("FACTOR = 3")
    assert [run(), run()] == [COMPILED, LOADED]
    (package / file).write_text("FACTOR = 4")
    assert run() == [28, True]
