"""Time `polish serve` against the Python API: python benchmarks/web.py [ESSAY.txt]

Without an essay, the example is repeated to length. Needs the [dev] extra.
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from polish_cli import Polisher
from polish_cli.documents.text import read_text

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from serving import serving  # noqa: E402

CHARACTERS, WARM_UP, ROUNDS, PUPILS = 800, 3, 40, 40


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def main():
    essay = read_text(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "examples/essay.txt")
    essay = (essay * CHARACTERS)[:CHARACTERS]
    polisher = Polisher()
    with serving() as server:

        def ask(route, text):
            body = {"text": text, "amount": "normal"}
            return server.post(f"/api/{route}", json=body).raise_for_status().json()

        ways = {
            "Python API": polisher.polish,
            "POST /api/polish": partial(ask, "polish"),
            "POST /api/review": partial(ask, "review"),
        }
        # By turns, so that a change in the machine's load falls on all of them alike.
        rounds = [[timed(way, essay)[0] for way in ways.values()] for _ in range(WARM_UP + ROUNDS)]
        medians = [statistics.median(each) for each in zip(*rounds[WARM_UP:], strict=True)]
        print(f"One warm essay of {CHARACTERS} characters, median of {ROUNDS}")
        for name, median in zip(ways, medians, strict=True):
            print(f"  {name:18}{median * 1000:7.1f} ms  {median / medians[0]:.2f}x")

        essays = [f"第{number}篇\n{essay}" for number in range(PUPILS)]
        direct, results = timed(list, polisher.polish_many(essays))
        with ThreadPoolExecutor(PUPILS) as pool:
            served, answers = timed(lambda: list(pool.map(ways["POST /api/polish"], essays)))
    right = sum(a == r.to_dict() for a, r in zip(answers, results, strict=True))
    print(f"{PUPILS} essays at once, {right} answered rightly")
    print(f"  {'polish_many':18}{direct:7.2f} s")
    print(f"  {'POST /api/polish':18}{served:7.2f} s   {served / direct:.2f}x")
    return right != PUPILS


if __name__ == "__main__":
    sys.exit(main())
