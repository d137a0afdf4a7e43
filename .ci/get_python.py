"""Install a Python from conda-forge without micromamba: `get_python.py VERSION FOLDER`."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def get_python(version: str, folder: str) -> None:
    """Install that version of Python, with pip, in a folder of its own."""
    wanted = [f"python {version}.*", "pip"]
    packages = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(get_python(*sys.argv[1:]))
