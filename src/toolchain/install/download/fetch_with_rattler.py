"""Downloads one file of conda-forge into the current folder, checks its SHA-256, and unpacks it."""

import asyncio
import hashlib
import sys
from pathlib import Path

from rattler import Channel, Client, Config
from rattler.package_streaming import download_to_path, extract


async def fetch(path_in_channel: str, digest: str, destination: str) -> None:
    # These are the settings that rattler's tools share, and pixi's own: mirrors, proxies and credentials.
    settings = Config.load_from_default_locations("pixi")
    package = Path("package.conda")
    await download_to_path(Client.from_config(settings), Channel("conda-forge").base_url + path_in_channel, package)
    if hashlib.sha256(package.read_bytes()).hexdigest() != digest:
        sys.exit(f"{path_in_channel} does not have the pinned checksum")
    extract(package, Path(destination))


try:
    asyncio.run(fetch(*sys.argv[1:]))
except Exception as failure:
    # Of a traceback, the caller would show a line of code in place of the cause.
    sys.exit(" ".join(str(failure).split()))
