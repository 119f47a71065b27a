"""The manual's examples print what it shows and suit every shell, and its links lead somewhere.

The blocks of a page are tried in one folder:

- An `sh` block has a command on each line. They run in order, without a shell.
- The `python` blocks run after the commands, in order, as one program.
- An `output` block is all that the last of those above it prints on stdout, with `#.##` for each
  CPU time.
- A block that follows "Save this as `NAME`:" becomes that file.
- A block that follows `<!-- not run: REASON -->` is passed over, as is one in any other language.
- A picture in `figures/` must be one that the page's examples draw, under the same name.

`python tests/test_docs.py [PAGE...]` rewrites the output blocks and pictures from the real ones.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from support.processes import COMMAND, ROOT, environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"([^\n]*)\n+```(\w*)\n(.*?)```", re.DOTALL)
FIGURE = re.compile(r"""[("](figures/[^)"]+)""")
NEEDS_DATA = re.compile(r"--corpus br|coltekin2014|pearl2009|\"br\"")
PROGRAMS = {"streamseg": COMMAND, "python": [sys.executable]}
# What cmd, PowerShell, bash and zsh all pass on unchanged. Commas and brackets need the quotes.
ARGUMENT = r"""(?:[\w./-][\w./:=@+-]*|"[^"$`\\%!]+")"""
PORTABLE = re.compile(rf"{ARGUMENT}(?: (?:\| )?{ARGUMENT})*")
UNIX_ONLY = {"cat", "cp", "export", "grep", "head", "ls", "printf", "rm", "source", "tail", "time"}
CPU_TABLE = re.compile(r"\bCPU\b.*(?:\n.+)+")
END_OF_BLOCK = "\0"


@dataclass
class Example:
    kind: str  # "sh", "python", or the name of the file to save
    code: str
    shown: slice | None = None  # where the page has its output
    printed: str = ""


def examples(text):
    found, last = [], None
    for block in BLOCK.finditer(text):
        before, language, code = block.groups()
        assert language, f"a block has no language:\n{code}"
        if saved := re.search(r"Save this as\s+`(.+)`:", before):
            found.append(Example(saved[1], code))
        elif language == "output":
            assert last, f"no example that runs belongs to this output:\n{code}"
            last.shown, last = slice(*block.span(3)), None
        elif before.startswith("<!-- not run: "):
            last = None
        elif language in ("sh", "python"):
            found.append(last := Example(language, code))
    return found


def stdout_of(command, folder, typed=""):
    plain = environment(PYTHONIOENCODING="utf-8", FORCE_COLOR="", COLUMNS="")
    done = subprocess.run(
        command, input=typed, cwd=folder, env=plain, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


def run_line(line, folder):
    piped = ""
    for stage in line.split(" | "):
        program, *arguments = shlex.split(stage)
        piped = stdout_of([*PROGRAMS[program], *arguments], folder, piped)
    return piped


def run(found, folder):
    for example in found:
        if example.kind == "sh":
            example.printed = "".join(run_line(x, folder) for x in example.code.splitlines() if x)
        elif example.kind != "python":
            (folder / example.kind).parent.mkdir(parents=True, exist_ok=True)
            (folder / example.kind).write_text(example.code, encoding="utf-8")
    if python := [example for example in found if example.kind == "python"]:
        program = f"print(end={END_OF_BLOCK!r})\n".join(example.code for example in python)
        parts = stdout_of([sys.executable, "-c", program], folder).split(END_OF_BLOCK)
        for example, printed in zip(python, parts, strict=True):
            example.printed = printed


def as_shown(printed):
    """Without spaces at the ends of lines, or the figures of a table's last column, `CPU`."""
    text = "".join(f"{line.rstrip()}\n" for line in printed.strip("\n").splitlines())
    return CPU_TABLE.sub(lambda table: re.sub(r"(?m)\b\d+\.\d\d$", "#.##", table[0]), text)


def with_real_outputs(text, folder):
    """The page as it should be."""
    found = examples(text)
    run(found, folder)
    for example in reversed(found):
        if place := example.shown:
            text = text[: place.start] + as_shown(example.printed) + text[place.stop :]
        else:
            assert not (example.kind == "python" and example.printed), f"no output:\n{example.code}"
    return text


def check(text, folder):
    assert text == with_real_outputs(text, folder), "`python tests/test_docs.py PAGE` rewrites it"
    assert [name for name in FIGURE.findall(text) if not (folder / name).exists()] == []


def unportable(text):
    blocks = [code for _, language, code in BLOCK.findall(text) if language == "sh"]
    lines = [line for code in blocks for line in code.splitlines() if line]
    return [line for line in lines if not PORTABLE.fullmatch(line) or UNIX_ONLY & programs(line)]


def programs(line):
    return {stage.split()[0] for stage in line.split(" | ")}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_print_what_the_page_shows(page, tmp_path, request):
    text = page.read_text("utf-8")
    if any(NEEDS_DATA.search(example.code) for example in examples(text)):
        request.getfixturevalue("data")
    check(text, tmp_path)


@each_page
def test_commands_suit_every_shell(page):
    assert unportable(page.read_text("utf-8")) == []


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


SAMPLE = """Save this as `in/word.txt`:
```text
dɔɡi
```
```sh
python -c "print(6 * 7)" | python -c "print(input(), 'words')"
```
That prints:
```output
42 words
```
```python
word = open("in/word.txt", encoding="utf-8").read().strip()
```
```python
print(f"F    CPU\\n1.25 0.31\\n\\n{word} 0.75")
```
```output
F    CPU
1.25 #.##

dɔɡi 0.75
```
"""


def test_a_wrong_output_is_rewritten_and_then_passes(tmp_path):
    assert with_real_outputs(SAMPLE.replace("42 words\n", ""), tmp_path) == SAMPLE
    check(SAMPLE, tmp_path)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("42 words", "43 words"),
        ("42 words", "42  words"),
        ("\n\ndɔɡi 0.75", ""),
        ("1.25 #.##", "#.## #.##"),
        ("dɔɡi 0.75", "dɔɡi #.##"),
        ("'words')", "'words'); exit(1)"),
        ("```output\nF", "```text\nF"),
        ("```sh", "<!-- not run: slow -->\n```sh"),
        ("That prints:", "![A curve](figures/curve.png)"),
    ],
)
def test_a_page_that_misleads_fails(right, wrong, tmp_path):
    with pytest.raises(AssertionError):
        check(SAMPLE.replace(right, wrong), tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "streamseg run \\",
        "streamseg run --max-age '2;6'",
        "streamseg run --max-age 2;6",
        "streamseg run --learner lm:alpha=0.3,half_life=9",
        "streamseg run  # a comment",
        "streamseg run && streamseg run",
        "streamseg run > scores.txt",
        "streamseg run --corpus *.cha",
        'streamseg run --corpus "$HOME"',
        "pip install .[test]",
        "streamseg learners | head",
    ],
)
def test_one_shells_syntax_is_noticed(line):
    assert unportable(f"\n```sh\n{line}\n```") == [line]


def test_the_readme_lists_every_page_and_ci_runs_its_test_command():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    [command] = [line for line in readme.splitlines() if " pytest " in line]
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


def rewrite(page):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        text = with_real_outputs(page.read_text("utf-8"), Path(folder))
        page.write_text(text, encoding="utf-8", newline="\n")
        for name in FIGURE.findall(text):
            (page.parent / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(Path(folder, name), page.parent / name)


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:] or PAGES):
        rewrite(page)
