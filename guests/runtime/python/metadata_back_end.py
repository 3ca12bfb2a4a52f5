"""A build back end for pip that builds nothing. It answers with the metadata that a source release comes with."""

import email
import shutil
from pathlib import Path


def prepare_metadata_for_build_wheel(folder: str, config_settings: object = None) -> str:
    fields = email.message_from_bytes(Path("PKG-INFO").read_bytes())
    metadata = Path(folder, f"{fields['Name']}-{fields['Version']}.dist-info")
    metadata.mkdir()
    shutil.copy("PKG-INFO", metadata / "METADATA")
    return metadata.name
