"""The modules that need a library in C, or something of the system."""

import bz2
import ctypes
import datetime
import decimal
import gzip
import hashlib
import lzma
import mmap
import os
import sqlite3
import tarfile
import tempfile
import xml.etree.ElementTree
import zipfile
import zlib
from unittest.mock import patch

text = b"".join(b"%d bottles\n" % count for count in range(500))
for module in (zlib, gzip, bz2, lzma):
    print(module.__name__, module.decompress(module.compress(text)) == text)
print(len(lzma.compress(text, filters=[{"id": lzma.FILTER_ARM}, {"id": lzma.FILTER_LZMA2}])) < len(text))
print(zlib.crc32(text), hashlib.sha3_256(text).hexdigest(), hashlib.blake2b(text, digest_size=8).hexdigest())
print(hashlib.pbkdf2_hmac("sha256", b"word", b"salt", 10, 40).hex())
print(decimal.Decimal(2).sqrt(), datetime.date(2024, 2, 28) + datetime.timedelta(2), "漢字".encode("shift_jis"))
print(xml.etree.ElementTree.fromstring("<a><b n='1'/></a>")[0].attrib, ctypes.c_int32(2**31).value)

with tempfile.TemporaryDirectory() as folder:
    database = sqlite3.connect(f"{folder}/marks.db")
    with database:
        database.execute("create table marks (name, mark)")
        database.executemany("insert into marks values (?, ?)", [("b", 2), ("a", 1), ("b", 2**40)])
    database.close()
    database = sqlite3.connect(f"{folder}/marks.db")
    print(database.execute("select name, sum(mark) from marks group by name").fetchall())
    unfinished = database.execute("select name from marks")
    print(sqlite3.connect(f"{folder}/marks.db").execute("select count(*) from marks").fetchone(), unfinished.fetchall())

    with zipfile.ZipFile(f"{folder}/a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("text", text)
    print(zipfile.ZipFile(f"{folder}/a.zip").read("text") == text)

    with tarfile.open(f"{folder}/a.tar", "w") as tape:
        tape.add(f"{folder}/a.zip", "inner.zip")
    tarfile.open(f"{folder}/a.tar").extractall(f"{folder}/unpacked")
    print(zipfile.is_zipfile(f"{folder}/unpacked/inner.zip"))

    with open(f"{folder}/mapped", "w+b") as file:
        file.write(b"first line\nsecond line\n")
        file.flush()
        with mmap.mmap(file.fileno(), 0) as mapped:
            print(mapped.readline(), mapped.find(b"second"))
            mapped[:5] = b"FIRST"
        twin = os.dup(file.fileno())
        os.lseek(twin, 2, os.SEEK_SET)
        print(os.read(file.fileno(), 8))

with patch("builtins.input", side_effect=["40", "2"]):
    print(int(input()) + int(input()))
