"""Time the longlm engine's decoding against `generate` in fp32, one sentence at a time.

    python benchmarks/decoding.py small --device cpu

The weights are random, in one of LongLM's shapes. Such a model never ends its answer, so both sides
write exactly --output tokens, with beam 10, top-k 50 and top-p 0.9.
"""

import argparse
import random
import time
from collections.abc import Callable
from typing import Any

import torch
from transformers import DynamicCache, EncoderDecoderCache, T5Config, T5ForConditionalGeneration

from polish_cli.engines.devices import has_fast_bf16, torch_device
from polish_cli.engines.longlm.search import Decoding, Prompt, decode
from polish_cli.hub import silence_transformers
from polish_cli.options import Device

_SIZES = ("d_model", "d_ff", "num_heads", "num_layers", "num_decoder_layers")
SHAPES = {
    "small": (512, 2048, 8, 6, 6),
    "base": (768, 3072, 12, 12, 12),
    "large": (1536, 3072, 12, 24, 32),
}


def one_at_a_time(model: Any, prompts: list[Prompt], decoding: Decoding) -> None:
    for prompt in prompts:
        model.generate(
            torch.tensor([prompt.ids], device=model.device),
            num_beams=decoding.beams,
            do_sample=True,
            top_k=decoding.top_k,
            top_p=decoding.top_p,
            max_new_tokens=decoding.max_tokens,
            # Without this, generate fails when the decoder is deeper than the encoder.
            cache=EncoderDecoderCache(DynamicCache(), DynamicCache()),
        )


def timed(
    run: Callable[[Any, list[Prompt], Decoding], object],
    model: Any,
    prompts: list[Prompt],
    decoding: Decoding,
) -> float:
    """Print and return the seconds for each sentence, after a warm-up."""
    run(model, prompts[:1], Decoding(max_tokens=2))
    on_gpu = model.device.type == "cuda"
    if on_gpu:
        torch.cuda.reset_peak_memory_stats()
    began, used = time.perf_counter(), time.process_time()
    run(model, prompts, decoding)
    seconds = (time.perf_counter() - began) / len(prompts)
    cpu = (time.process_time() - used) / len(prompts)
    memory = f", {torch.cuda.max_memory_allocated() / 2**30:.1f} GiB" if on_gpu else ""
    print(f"{run.__name__}, {model.dtype}: {seconds:.3f} s a sentence ({cpu:.3f} s CPU){memory}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--device", type=Device, default=Device.AUTO)
    parser.add_argument("--sentences", type=int, default=20, help="an essay has about 20")
    parser.add_argument("--input", type=int, default=160, help="mean tokens in an input")
    parser.add_argument("--output", type=int, default=20, help="tokens in an answer")
    arguments = parser.parse_args()
    silence_transformers()
    torch.manual_seed(0)
    device = torch_device(arguments.device)
    sizes: dict[str, Any] = dict(zip(_SIZES, SHAPES[arguments.shape], strict=True))
    config = T5Config(**sizes, decoder_start_token_id=1, eos_token_id=2)  # type: ignore[call-arg]
    model: Any = T5ForConditionalGeneration(config)
    model = model.to(device).eval()
    draw = random.Random(0)
    lengths = (round(arguments.input * draw.uniform(0.5, 1.5)) for _ in range(arguments.sentences))
    prompts = [Prompt(draw.choices(range(3, 32_000), k=length), 0) for length in lengths]
    decoding = Decoding(max_tokens=arguments.output)
    print(f"LongLM-{arguments.shape}'s shape on {device}, {torch.get_num_threads()} threads")
    baseline = timed(one_at_a_time, model, prompts, decoding)
    print(f"  {baseline / timed(decode, model, prompts, decoding):.1f} times as fast")
    if has_fast_bf16(device):
        ours = timed(decode, model.to(torch.bfloat16), prompts, decoding)
        print(f"  {baseline / ours:.1f} times as fast; the engine runs this way here")


if __name__ == "__main__":
    main()
