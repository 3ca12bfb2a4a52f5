"""Makes the archive for users without Python packages: the command of the wheel, with the main pack beside it.

usage: build_archive.py FOLDER_OF_WHEELS TARGET
"""

import stat
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

REPOSITORY = Path(__file__).parent.parent
MADE_ON_UNIX = 3


def build(folder: Path, target: str) -> None:
    (wheel,) = folder.glob("fuelgauge_sandbox-*.whl")
    version = wheel.name.split("-")[1]
    pack = folder / f"fuelgauge-toolchains-{version}.zip"
    top = f"fuelgauge-{version}-{target}"
    with ZipFile(wheel) as source, ZipFile(folder / f"{top}.zip", "w", ZIP_DEFLATED) as archive:
        (command,) = (name for name in source.namelist() if ".data/scripts/" in name)
        executable = ZipInfo(f"{top}/{Path(command).name}")
        executable.create_system = MADE_ON_UNIX
        executable.external_attr = (stat.S_IFREG | 0o755) << 16
        archive.writestr(executable, source.read(command), ZIP_DEFLATED)
        archive.write(pack, f"{top}/fuelgauge_packs/{pack.name}", ZIP_STORED)
        for name in ("README.md", "LICENSE"):
            archive.write(REPOSITORY / name, f"{top}/{name}")


if __name__ == "__main__":
    build(Path(sys.argv[1]), sys.argv[2])
