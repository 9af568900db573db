"""A record with its arrays as one zip file: manifest.json, and arrays/N.npy. It holds data only."""

import io
import zipfile
import zlib
from typing import Any, BinaryIO

import numpy as np

from woakelm.errors import LimitError
from woakelm.export.envelope import Envelope, Record

MANIFEST = "manifest.json"
MOST_UNPACKED_BYTES = 2_000_000_000  # unless the file itself is larger: ours are not compressed
MOST_MANIFEST_BYTES = 50_000_000
DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError)


def pack(envelope: Envelope[Record], record: Record) -> bytes:
    buffer = io.BytesIO()
    # ZipInfo's fixed date makes equal records give equal bytes.
    with zipfile.ZipFile(buffer, "w") as archive:

        def store(value: Any) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            entry = zipfile.ZipInfo(f"arrays/{len(archive.filelist)}.npy")
            entry.file_size = value.nbytes  # by which zipfile knows to allow for more than 2 GB
            with archive.open(entry, "w") as member:
                np.save(member, value, allow_pickle=False)
            return entry.filename

        archive.writestr(zipfile.ZipInfo(MANIFEST), envelope.write(record, store))
    return buffer.getvalue()


def unpack(envelope: Envelope[Record], file: BinaryIO) -> Record:
    try:
        most = max(MOST_UNPACKED_BYTES, file.seek(0, io.SEEK_END))
        with zipfile.ZipFile(file) as archive:
            _check_size(envelope, sum(member.file_size for member in archive.infolist()), most)
            _check_size(envelope, archive.getinfo(MANIFEST).file_size, MOST_MANIFEST_BYTES)
            unread = set(archive.namelist())

            def fetch(_: type, name: str) -> Any:
                unread.remove(name)  # each once, so that the size checked is the size loaded
                return np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)

            return envelope.read(archive.read(MANIFEST), fetch)
    except DAMAGE as error:
        raise envelope.refusal(str(error)) from None
    except MemoryError:
        raise LimitError(
            f"This {envelope.kind} file needs more memory than is free, or is damaged."
        ) from None


def _check_size(envelope: Envelope[Any], size: int, most: int) -> None:
    if size > most:
        raise LimitError(
            f"This {envelope.kind} file is too large: {size:,} bytes, and the limit is {most:,}."
        )
