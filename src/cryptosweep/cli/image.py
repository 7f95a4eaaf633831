"""`cryptosweep image`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..toolchain.container import build_image


def command(
    image: Annotated[Path, Argument(metavar="IMAGE")] = Path("cryptosweep.sif"),
    base: Annotated[
        str | None, Option(help="docker://NAME, an image file or a root file system, of Debian or Ubuntu.")
    ] = None,
    cuda: Annotated[bool, Option("--cuda", help="With the GPU kernels.")] = False,
) -> int:
    """Build an Apptainer image with the environment and the drivers."""
    build_image(image, base, cuda)
    print(f"Image: {image}")
    return 0
