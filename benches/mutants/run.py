#!/usr/bin/env python3
"""Mutation testing of `kernel`, `semantics` and a sample of `encode`, with the mutants that cargo-mutants lists.

One build holds them all, and each meets only the tests that reach it, the cheapest first. It fails if a survivor in
`kernel` has no argument in survivors.tsv, or if an argument has no survivor. It needs `cargo install cargo-mutants` and
`pip install tree-sitter tree-sitter-rust`.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from weave import Mutant, mutant_at, read, weave

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = ROOT / "target/mutants"
TREE = WORK / "tree"
#: Every Nth mutant of each crate is taken.
CRATES = {"kernel": 1, "semantics": 1, "encode": 40}
KERNEL_TESTS = ["claims", "memo", "rewrites", "simulation", "splits", "witnesses"]
TESTS = ["--lib", *(f"--package=llrefine{it}" for it in ["-kernel", "-semantics", "-check", "", "-consumed", "-poison-result"])]
TESTS += [f"--test={it}" for it in [*KERNEL_TESTS, "oracle", "cli", "readings", "inlining"]]
SIMULATIONS = "simulation::tests::"
#: A mutant that needs this many times the CPU time of the original, and some seconds more, has made a test hang.
SLOWDOWN, SPARE_SECONDS = 5, 2
SLOWEST_TEST = 2
#: The CPU time after which a mutant has survived, if it has an argument and if it has none.
ARGUED_SECONDS, OPEN_SECONDS = 0.5, 8


@dataclass(frozen=True)
class Test:
    """A test of a test program, a case of one of the simulation's tests, or a file of the corpus."""

    program: str
    command: tuple[str, ...]
    name: str


def cargo(*arguments: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"Z3_PREFIX": str(z3()), "CARGO_TARGET_DIR": str(WORK / "target")}
    command = [str(TREE / "dev"), "cargo", *arguments, "--message-format", "json"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def z3() -> Path:
    return Path(os.environ.get("Z3_PREFIX", ROOT / ".toolchain/z3"))


def write(name: str, text: bytes) -> None:
    path = TREE / name
    if not path.exists() or path.read_bytes() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
        path.chmod(0o755)


def copy_project() -> dict[str, bytes]:
    """The project's files, with what every mutant needs."""
    listed = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    files = {name: (ROOT / name).read_bytes() for name in listed.split("\0") if (ROOT / name).is_file()}
    files["crates/smt/src/switch.rs"] = (HERE / "switch.rs").read_bytes()
    files["crates/smt/src/lib.rs"] += b"pub mod switch;\n"
    kept = b'.env_clear().envs(std::env::vars().filter(|it| it.0.starts_with("MUTANT")))'
    files["tests/support/mod.rs"] = files["tests/support/mod.rs"].replace(b".env_clear()", kept)
    for path in TREE.rglob("*"):
        if path.is_file() and str(path.relative_to(TREE)) not in files:
            path.unlink()
    return files


def weave_all(files: dict[str, bytes], mutants: list[Mutant], unviable: set[str]) -> None:
    """Writes the copy. A mutant that does not compile is left out, and joins `unviable`."""
    while True:
        woven = dict(files)
        for file in {it.file for it in mutants}:
            # A constant cannot look at the switch, so its mutants count as survivors.
            own = [it for it in mutants if it.file == file and it.function and it.name not in unviable]
            woven[file], unparsed = weave(files[file], own)
            unviable.update(it.name for it in unparsed)
        for name, text in woven.items():
            write(name, text)
        checked = cargo("check", "-p", "llrefine-kernel")
        if checked.returncode == 0:
            return
        messages = [json.loads(line).get("message") for line in checked.stdout.splitlines()]
        errors = [it for it in messages if it and it["level"] == "error"]
        spans = [span for it in errors for span in it["spans"] if span["is_primary"]]
        spans += [span["expansion"]["span"] for span in spans if span["expansion"]]
        blamed = {mutant_at(woven[it["file_name"]], it["byte_start"]) for it in spans if it["file_name"] in woven}
        if not blamed - {None}:
            sys.exit("".join(it["rendered"] for it in errors) + checked.stderr)
        unviable.update(mutants[it].name for it in blamed if it is not None)


def build_tests() -> list[Test]:
    built = cargo("test", "--no-run", *TESTS)
    if built.returncode:
        sys.exit(built.stdout[-5000:] + built.stderr)
    tests = []
    cases = sorted(str(it.relative_to(TREE)) for it in TREE.glob("corpus/**/*.src*.ll"))
    for artifact in map(json.loads, built.stdout.splitlines()):
        program = artifact.get("executable")
        if program and artifact["target"]["name"] == "llrefine" and not artifact["profile"]["test"]:
            gate = (program, "gate", "--no-cache", "--no-config", "--jobs", "1", "--timeout", "60")
            tests += [Test("corpus", gate, case) for case in cases]
        elif program and artifact["profile"]["test"]:
            command = (program, "--test-threads", "1", "--exact")
            for name in re.findall(r"(.*): test", subprocess.check_output([program, "--list"], text=True)):
                if name.startswith(SIMULATIONS):
                    tests += [Test(name, (*command, name), case) for case in simulated_cases(name, cases)]
                else:
                    tests.append(Test(artifact["target"]["name"], command, name))
    return tests


def simulated_cases(test: str, corpus: list[str]) -> list[str]:
    texts = (it.read_text() for it in sorted(TREE.glob("crates/check/tests/twins/*.txt")))
    names = [name for text in texts for name in re.findall(r"(?m)^== (.*)", text)]
    # A case that is not checked whole has its verdicts only to confirm its marks.
    return corpus if "corpus" in test else [it for it in names if it.endswith("(whole)") == ("verdicts" in test)]


def run(tests: list[Test], variables: dict[str, str], seconds: float) -> tuple[bool, float]:
    """Whether some tests of one program pass within a CPU time, and the time that they take."""
    names = [it.name for it in tests]
    if tests[0].program.startswith(SIMULATIONS):
        variables, names = variables | {"ONLY_CASES": "\n".join(names)}, []
    command = ["prlimit", f"--cpu={int(seconds) + 1}", "--core=0", "timeout", "300", *tests[0].command, *names]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=TREE, env=os.environ | variables, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    return status == 0, usage.ru_utime + usage.ru_stime


def survey(test: Test) -> tuple[float, set[int]]:
    """A test's time with no mutant, and the mutants that it reaches. One that is slow or fails is left out."""
    with tempfile.NamedTemporaryFile("r") as log:
        passes, seconds = run([test], {"MUTANTS_REACHED": log.name}, SLOWEST_TEST)
        if not passes or seconds > SLOWEST_TEST:
            print(f"left out: {test.program} {test.name}", file=sys.stderr)
            return seconds, set()
        return seconds, set(map(int, log))


def killers(mutant: Mutant, tests: list[Test], costs: dict[Test, float], seconds: float) -> list[Test]:
    """The first batch of tests that fails, if one does before the time is spent. Batches double in size."""
    size = 1
    while tests and seconds > 0:
        # A batch stays within the time that is left, by what its tests take apart from starting.
        batch: list[Test] = []
        expected = 0.0
        for test in [it for it in tests if it.command == tests[0].command][:size]:
            if not batch or expected + costs[test] / 2 < seconds:
                batch.append(test)
                expected += costs[test] / 2
        limit = SLOWDOWN * sum(costs[it] for it in batch) + SPARE_SECONDS
        passes, spent = run(batch, {"MUTANT": str(mutant.number)}, limit)
        if not passes:
            return batch
        tests, size, seconds = [it for it in tests if it not in batch], size * 2, seconds - spent
    return []


def read_arguments() -> dict[str, str]:
    """The kind of each survivor that has an argument."""
    rows = (line.split("\t") for line in (HERE / "survivors.tsv").read_text().splitlines() if not line.startswith("#"))
    return {name: kind for name, kind, _ in rows}


def report(mutants: list[Mutant], outcomes: dict[str, str], arguments: dict[str, str]) -> int:
    survivors = [it for it in mutants if outcomes[it.name] == "survived"]
    faults = [f"no argument: {it.name}, line {it.line}" for it in survivors if it.name not in arguments]
    faults += [f"no survivor: {name}" for name in sorted(arguments.keys() - {it.name for it in survivors})]
    print(*faults, sep="\n")
    for crate in CRATES:
        own = (it.name for it in mutants if it.name.startswith(crate))
        print(crate, dict(Counter(arguments.get(it, outcomes[it]) for it in own)))
    return any(": kernel/" in it for it in faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", action="store_true", help="try only the mutants that the last run did not catch")
    parser.add_argument("--tests", default="", help="a pattern for the tests to run, with --again")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    os.environ["LD_LIBRARY_PATH"] = str(z3() / "lib")

    files, listed = copy_project(), []
    for crate, stride in CRATES.items():
        command = ["cargo", "mutants", "--list", "--json", "--package", f"llrefine-{crate}"]
        listed += json.loads(subprocess.check_output(command, cwd=ROOT))[::stride]
    mutants, arguments = read(listed, files), read_arguments()
    saved = WORK / "outcomes.json"
    outcomes: dict[str, str] = json.loads(saved.read_text()) if options.again else {}
    unviable = {name for name, outcome in outcomes.items() if outcome == "unviable"}
    weave_all(files, mutants, unviable)
    outcomes |= dict.fromkeys(unviable, "unviable")
    saved.write_text(json.dumps(outcomes, indent=0))

    tests = [it for it in build_tests() if re.search(options.tests, f"{it.program} {it.name}")]
    reaching: dict[int, list[Test]] = defaultdict(list)
    costs: dict[Test, float] = {}
    # What has caught one mutant of a function is likely to catch the next.
    merits: dict[tuple[str, str], Counter[Test]] = defaultdict(Counter)

    def judge(mutant: Mutant) -> None:
        merit = merits[mutant.file, mutant.function]
        order = sorted(reaching[mutant.number], key=lambda it: (it.program not in KERNEL_TESTS, not merit[it], costs[it]))
        found = killers(mutant, order, costs, ARGUED_SECONDS if mutant.name in arguments else OPEN_SECONDS)
        merit.update(found if len(found) <= 4 else [])
        outcomes[mutant.name] = "caught" if found else "survived"
        print(f"{outcomes[mutant.name]}, reached by {len(order)}: {mutant.name}", file=sys.stderr)

    with ThreadPoolExecutor(options.jobs) as pool:
        for test, (costs[test], reached) in zip(tests, pool.map(survey, tests), strict=True):
            for number in reached:
                reaching[number].append(test)
        list(pool.map(judge, [it for it in mutants if outcomes.get(it.name, "survived") == "survived"]))
    saved.write_text(json.dumps(outcomes, indent=0))
    return report(mutants, outcomes, arguments)


if __name__ == "__main__":
    sys.exit(main())
