"""Choosing torch's device."""

import torch

from polish_cli.errors import PolishError
from polish_cli.options import Device


def torch_device(device: Device) -> torch.device:
    """Return the device that the user asked for, or for `auto` the GPU when there is one."""
    has_gpu = torch.cuda.is_available()
    if device == Device.CUDA and not has_gpu:
        raise PolishError("--device cuda: torch finds no GPU; use --device cpu")
    return torch.device("cuda" if has_gpu and device != Device.CPU else "cpu")


def has_fast_bf16(device: torch.device) -> bool:
    """Say whether the hardware computes in bf16; emulating it is slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def is_out_of_memory(error: RuntimeError) -> bool:
    """Say whether torch failed to allocate memory. On the CPU that has no class of its own."""
    return isinstance(error, torch.OutOfMemoryError) or "DefaultCPUAllocator" in str(error)
