#!/usr/bin/env python3
"""Runs llrefine and alive-tv over a folder of pairs, with one budget and core count, and compares them.

A pair is NAME.srctgt.ll, or NAME.src.ll with NAME.tgt.ll. Both tools load the Z3 in --z3. Each pair is one process
for each tool, so start-up counts. The plot needs matplotlib.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
DECIDED = ("correct", "incorrect")
WORST_FIRST = ("incorrect", "unknown", "unsupported", "bounded", "correct")


class Run(NamedTuple):
    verdict: str
    seconds: float
    megabytes: float


Tool = Callable[[list[Path]], Run]


def measure(args: argparse.Namespace, command: list[str | Path], limit: float, judge: Callable[[str], str]) -> Run:
    environment = {**os.environ, "LD_LIBRARY_PATH": str(args.z3)}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT, env=environment)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - started
        timer.cancel()
        output.seek(0)
        return Run(judge(output.read()) if seconds < limit else "unknown", seconds, usage.ru_maxrss / 1024)


def llrefine(args: argparse.Namespace, flags: list[str], files: list[Path]) -> Run:
    def judge(text: str) -> str:
        verdicts = [result["verdict"] for result in json.loads(text)["results"]] if text.startswith("{") else []
        return next((verdict for verdict in WORST_FIRST if verdict in verdicts), "unknown")

    command = [args.llrefine, "check", *files, "--no-config", "--semantics", "alive2", "--format", "json"]
    return measure(args, [*command, "--jobs", "1", "--timeout", str(args.timeout), *flags], args.timeout + 5, judge)


def alive(args: argparse.Namespace, flags: list[str], files: list[Path]) -> Run:
    cycles = (subprocess.run([args.opt, "-disable-output", "-passes=print<cycles>", file], capture_output=True, check=False)
              for file in files)
    has_loops = any(b"depth=" in printed.stderr for printed in cycles)

    def judge(text: str) -> str:
        if "Transformation doesn't verify!" in text and "doesn't type check" not in text:
            return "incorrect"
        if "ERROR: " in text or "Transformation seems to be correct!" not in text:
            return "unknown"
        return "bounded" if has_loops else "correct"

    unroll = ["-src-unroll=4", "-tgt-unroll=4"] if has_loops else []
    return measure(args, [args.alive, *files, f"-smt-to={args.timeout * 1000:.0f}", *unroll, *flags], args.timeout, judge)


def find_pairs(folder: Path, sample: int | None) -> list[list[Path]]:
    pairs = [[file] for file in folder.rglob("*.srctgt.ll")]
    pairs += [[file, file.with_name(file.name.removesuffix("src.ll") + "tgt.ll")] for file in folder.rglob("*.src.ll")]
    return sorted(pairs, key=lambda files: hashlib.sha256(os.fsencode(files[0].name)).digest())[:sample]


def row(name: str, runs: list[Run]) -> str:
    times = sorted(run.seconds for run in runs)
    decided, bounded = (sum(run.verdict in kinds for run in runs) for kinds in (DECIDED, ("bounded",)))
    return (f"| {name} | {decided} | {bounded} | {sum(times):.0f} s | {1000 * statistics.median(times):.0f} ms "
            f"| {1000 * times[len(times) * 95 // 100]:,.0f} ms | {max(run.megabytes for run in runs):,.0f} MB |")


def plot(results: dict[str, list[Run]], count: int, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, runs in results.items():
        times = sorted(run.seconds for run in runs if run.verdict in DECIDED)
        axes.plot(range(1, len(times) + 1), times, label=name.replace("`", ""))
    axes.set(xlabel=f"Pairs decided, of {count}", ylabel="Seconds for one pair", yscale="log", xlim=(0, count))
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llrefine", type=Path, default=ROOT / "target/release/llrefine")
    parser.add_argument("--alive", type=Path, help="an alive-tv; it runs with and without undef inputs")
    parser.add_argument("--disable", action="append", default=[], metavar="SHORTCUT", help="also run without this")
    parser.add_argument("--z3", type=Path, default=ROOT / ".toolchain/z3/lib", help="the folder that holds libz3.so")
    parser.add_argument("--opt", default="opt-22", help="tells which pairs have loops, where alive-tv gives no proof")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each pair")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--sample", type=int, help="only the first N pairs of a fixed shuffle")
    parser.add_argument("--plot", type=Path, help="where to draw a cactus plot, such as cactus.svg")
    args = parser.parse_args()

    pairs = find_pairs(args.folder, args.sample)
    if not pairs:
        parser.error(f"{args.folder} holds no pairs")
    tools: dict[str, Tool] = {"llrefine": partial(llrefine, args, [])}
    tools |= {f"llrefine `--disable {name}`": partial(llrefine, args, ["--disable", name]) for name in args.disable}
    if args.alive:
        tools["alive-tv"] = partial(alive, args, [])
        tools["alive-tv `-disable-undef-input`"] = partial(alive, args, ["-disable-undef-input"])

    print(f"| {len(pairs)} pairs | Decided | Bounded | Total | Median | 95th percentile | Peak memory |")
    print("|---" * 7 + "|")
    results = {}
    with ThreadPoolExecutor(args.jobs) as pool:
        for name, tool in tools.items():
            results[name] = list(pool.map(tool, pairs))
            print(row(name, results[name]), flush=True)
    if args.plot:
        plot(results, len(pairs), args.plot)


if __name__ == "__main__":
    main()
