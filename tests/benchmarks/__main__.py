"""Time every feature beside its peer, and print the table. Run it on an otherwise idle machine."""

import argparse
import re
from importlib import import_module
from pathlib import Path

PARTS = {
    "engine": "One tree",
    "ensembles": "Ensembles",
    "baselines": "Baselines",
    "anomalies": "Anomalies",
    "reading": "Reading files",
    "browser": "In the browser",
}
DOCUMENT = Path(__file__).parents[2] / "docs" / "benchmark.md"
HEADER = "| Work | Ours | Peer | Peer's time | Speed ratio | Target | Note |\n|---|--:|---|--:|--:|---|---|"


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def line(result):
    ratio = result.peer_seconds / result.seconds
    target = (
        "" if result.target is None else f"{result.target:.2g}×: {'met' if ratio >= result.target else '**missed**'}"
    )
    times = [duration(result.seconds), result.peer, duration(result.peer_seconds)]
    return "| " + " | ".join([result.work, *times, f"{ratio:.{2 if ratio < 3 else 1}f}×", target, result.note]) + " |"


def main():
    parser = argparse.ArgumentParser(prog="make bench FLAGS=...", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--data", type=Path, help="a folder that holds tables/adult.csv")
    parser.add_argument("--write", action="store_true", help="put the results into docs/benchmark.md")
    options = parser.parse_args()
    for part in options.only:
        lines = [f"### {PARTS[part]}\n", HEADER]
        print("", *lines, sep="\n")
        for result in import_module(f"tests.benchmarks.{part}").results(options.data):
            lines.append(line(result))
            print(lines[-1], flush=True)
        if options.write:
            before, after = re.split(rf"### {PARTS[part]}\n\n(?:\|.*\n)*\n?", DOCUMENT.read_text(encoding="utf-8"))
            DOCUMENT.write_text(before + "\n".join(lines) + "\n\n" + after, encoding="utf-8")


main()
