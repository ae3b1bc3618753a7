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
