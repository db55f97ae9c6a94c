#!/usr/bin/env python3
"""Measures `check --suggest`, `generalize` and proofs at i32 on the folds in benches/folds.

Each file is a complete fold over `iN`. Its precondition is whatever precedes the source's `llvm.assume`. `; Remove:`
names flags to take off instead of the precondition, and `; Instance:` gives literals for the constants.
"""

import argparse
import json
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NAME = r"%[\w.]+"
MOST_SECONDS = 30


@dataclass
class Function:
    header: str
    lines: list[str]

    def text(self, name: str) -> str:
        return re.sub(r"@\w+\(", f"@{name}(", self.header) + " {\n" + "".join(f"  {it}\n" for it in self.lines) + "}\n"

    def with_lines(self, lines: list[str]) -> "Function":
        return Function(self.header, lines)

    def unguarded(self) -> "Function":
        start = max((at + 1 for at, line in enumerate(self.lines) if "@llvm.assume" in line), default=0)
        return self.with_lines(self.lines[start:])


def functions(text: str) -> list[Function]:
    found = re.findall(r"^(define .*) \{\n((?:.*\n)*?)\}", text, re.MULTILINE)
    return [Function(header, [it.strip() for it in body.splitlines()]) for header, body in found]


def pair(source: Function, target: Function) -> str:
    return source.text("src") + target.text("tgt")


def renamed(lines: list[str], names: dict[str, str]) -> list[str]:
    return [re.sub(NAME, lambda it: names.get(it[0], it[0]), line) for line in lines]


class Tool:
    def __init__(self, program: Path, opt: str) -> None:
        self.program, self.opt = program, opt

    def run(self, command: str, text: str, *flags: str) -> str:
        words = [str(self.program), command, "-", "--no-config", *flags]
        return subprocess.run(words, input=text, capture_output=True, text=True, check=False).stdout

    def check(self, text: str, *flags: str) -> Any:
        return json.loads(self.run("check", text, "--format", "json", *flags))["results"][0]

    def covers(self, wider: Function, source: Function) -> bool:
        """Whether a function gives the source's result wherever that is defined."""
        header = re.sub(r"(i\d+|float) %", r"\1 noundef %", source.header)
        defined = Function(header.replace("define ", "define noundef "), source.lines)
        return bool(self.check(pair(defined, Function(header, wider.lines)))["verdict"] == "correct")

    def recovers(self, text: str) -> str:
        """The first suggestion that is no stronger than what was removed."""
        source, target = functions(text)
        bare = source.unguarded()
        if removal := re.search(r"; Remove: (.*) from (.*)", text):
            flags = rf" ({removal[1].replace(' ', '|')})\b"
            names = removal[2].split()
            bare = source.with_lines([re.sub(flags, "", it) if it.split()[0] in names else it for it in source.lines])
        result = self.check(pair(bare, target).replace("noundef ", ""), "--suggest")
        if result["verdict"] != "incorrect":
            raise SystemExit(f"a fold needs what is removed from it, but this is {result['verdict']}:\n{text}")
        for repair in result["advice"]["repairs"]:
            changes = [it for it in repair["changes"] if it["action"] in ("precondition", "flag")]
            lines = bare.lines
            for change in changes:
                if change["action"] == "precondition":
                    lines = change["line"].splitlines() + lines
                    continue
                flag, name = re.findall(rf"`(\w+)` on ({NAME})", change["description"])[0]
                lines = [re.sub(rf"^({re.escape(name)} = \w+)", rf"\1 {flag}", it) for it in lines]
            if changes and self.covers(bare.with_lines(lines), source):
                return " and ".join(it["description"].removeprefix("apply it only when ") for it in changes)
        return ""

    def generalizes(self, text: str) -> bool:
        """Whether the general form of the instance applies wherever the fold does."""
        instance = re.search(r"; Instance: (.*)", text)
        if not instance:
            return False
        values = dict(re.findall(rf"({NAME}) = (-?\d+)", instance[1]))
        source, target = functions(text)
        literal = [
            Function(re.sub(r", i8 noundef %c\d", "", it.header), renamed(it.unguarded().lines, values))
            for it in (source, target)
        ]
        words = [self.opt, "-S", "-passes=sccp"]
        folded = subprocess.run(words, input=literal[1].text("tgt"), capture_output=True, text=True, check=True).stdout
        general = self.run("generalize", pair(literal[0], literal[0].with_lines(functions(folded)[0].lines)))
        if not general:
            return False
        constants = {value: name for name, value in values.items()}
        given = re.findall(rf"({NAME}) = (-?\d+)", general.splitlines()[0])
        names = {name: constants.get(value, value) for name, value in given}
        return self.covers(source.with_lines(renamed(functions(general)[0].lines, names)), source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted((ROOT / "benches/folds").glob("*.ll")))
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/llrefine")
    parser.add_argument("--opt", default="opt-22")
    arguments = parser.parse_args()
    tool, totals, slowest = Tool(arguments.bin, arguments.opt), [0, 0, 0], 0.0
    print("| Fold | Suggested | Seconds | Generalised | At i32 |\n|---|---|---|---|---|")
    for file in arguments.files:
        narrow, wide = (re.sub(r"\b(i?)N\b", rf"\g<1>{width}", file.read_text()) for width in (8, 32))
        start = time.monotonic()
        suggestion = tool.recovers(narrow)
        seconds = time.monotonic() - start
        is_general, verdict = tool.generalizes(narrow), tool.check(wide)["verdict"]
        scores = [bool(suggestion) and seconds < MOST_SECONDS, is_general, verdict == "correct"]
        totals, slowest = [total + it for total, it in zip(totals, scores, strict=True)], max(slowest, seconds)
        print(f"| {file.stem} | {suggestion} | {seconds:.1f} | {'yes' if is_general else 'no'} | {verdict} |")
    print(f"| Of {len(arguments.files)} | {totals[0]} | {slowest:.1f} at most | {totals[1]} | {totals[2]} |")


if __name__ == "__main__":
    main()
