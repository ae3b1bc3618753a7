"""What run.py times inside a process of its own, leaving out the loading. Each prints seconds.

python benchmarks/jobs.py JOB ARGUMENT...
"""

import random
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from polish_cli.corpus.reading import read_corpus

PAPER_INPUT, PAPER_OUTPUT = 110, 16  # tokens


def api(method: str, *paths: str) -> list[float]:
    """Time `polish`, `polish_many` or `trim` on the texts of each file."""
    from polish_cli import Polisher, Trimmer

    tool = Trimmer() if method == "trim" else Polisher()
    work = getattr(tool, method)

    def seconds(texts: list[str]) -> float:
        start = time.perf_counter()
        list(work(texts) if method == "polish_many" else map(work, texts))
        return time.perf_counter() - start

    seconds(["小鸟在树上唱歌，阳光照着美丽的花园。"])
    return [seconds([each.text for each in read_corpus([Path(path)])]) for path in paths]


def paper(shape: str, sentences: str) -> list[float]:
    """Time a sentence in the paper's set-up, and then with the longlm engine's own decoding."""
    import decoding
    import torch

    decoding.silence_transformers()
    torch.manual_seed(0)
    sizes = dict(zip(decoding._SIZES, decoding.SHAPES[shape], strict=True))
    config = decoding.T5Config(**sizes, decoder_start_token_id=1, eos_token_id=2)
    model = decoding.T5ForConditionalGeneration(config).eval()
    draw = random.Random(0)
    prompts = [
        decoding.Prompt(draw.choices(range(3, 32_000), k=PAPER_INPUT), 0)
        for _ in range(int(sentences))
    ]
    settings = decoding.Decoding(max_tokens=PAPER_OUTPUT)
    with redirect_stdout(sys.stderr):
        ways = (decoding.one_at_a_time, decoding.decode)
        return [decoding.timed(way, model, prompts, settings) for way in ways]


if __name__ == "__main__":
    print(*{"api": api, "paper": paper}[sys.argv[1]](*sys.argv[2:]))
