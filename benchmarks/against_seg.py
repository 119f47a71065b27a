"""`multicue` against seg, the C program of Çöltekin & Nerbonne (2014), in one run."""

import argparse
import json
import os
from pathlib import Path

from measuring import STREAMSEG, fastest, learner_flags, print_table

PREDICTABILITY = "--pred-m=mi,h,rh"
SEG_FLAGS = {
    "P": f"--cues=pred {PREDICTABILITY}",
    "U": "--cues=phon",
    "W": "--cues=lex --lex=lf",
    "S": "--cues=stress",
    "PU": f"--cues=pred,phon {PREDICTABILITY}",
    "PUWT": f"--cues=pred,phon,lex --lex=lf,lp {PREDICTABILITY}",
    "PUWS": f"--cues=pred,phon,lex,stress --lex=lf {PREDICTABILITY}",
}


def compared(theirs: float, ours: float) -> list[str]:
    return [f"{theirs:.2f}", f"{ours:.3f}", f"{theirs / ours:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seg", type=Path, help="the binary")
    parser.add_argument("--data", type=Path, default=os.getenv("STREAMSEG_DATA", "."))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    corpus = options.data / "br" / "br-phono-modified.txt"
    seg = [options.seg.resolve(), "--quiet", "-i", corpus, "-o", os.devnull, "--print-prf"]
    ours = [*STREAMSEG, "run", "--corpus", corpus, "--stress", f"{corpus}.stress2", "--json"]

    rows, their_wall = [], 0.0
    for cues, flags in SEG_FLAGS.items():
        stress = [f"--stress-file={corpus}.stress2"] * ("S" in cues)
        theirs = fastest([*seg, "-m", "combine", *flags.split(), *stress], options.repeats)
        run = fastest([*ours, *learner_flags(f"multicue:cues={cues}")], options.repeats)
        learner = json.loads(run.output)["learners"][0]
        hits = f"{theirs.output.split(',')[5]}, {learner['counts']['word'][0]}"
        rows.append([f"`multicue:cues={cues}`", *compared(theirs.cpu, learner["seconds"]), hits])
        their_wall += theirs.wall
    specs = [f"multicue:cues={cues}" for cues in SEG_FLAGS]
    together = fastest([*ours, *learner_flags(*specs)], options.repeats)
    rows.append(["All seven, as whole commands", *compared(their_wall, together.wall), ""])
    columns = ["Learner", "seg, s", "Ours, s", "Times faster", "Right words: seg, ours"]
    print_table("seg", columns, rows)


if __name__ == "__main__":
    main()
