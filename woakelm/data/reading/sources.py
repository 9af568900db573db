"""Whatever a caller hands over, as a name and its bytes."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from woakelm.data.reading import limits
from woakelm.errors import FileError


@dataclass(frozen=True)
class NamedBytes:
    """A file held in memory, such as an upload."""

    name: str
    content: bytes = field(repr=False)


Source = str | os.PathLike[str] | bytes | IO[bytes] | NamedBytes
Sources = Source | list[Any] | tuple[Source, ...]  # a list holds sources too, of any one kind


def each_source(sources: Sources) -> list[Source]:
    if not isinstance(sources, list | tuple):
        return [sources]
    if not sources:
        raise FileError("No file was given. Choose a CSV file or a workbook.")
    return list(sources)


def load(source: Source) -> NamedBytes:
    if isinstance(source, str | os.PathLike):
        file = _from_path(Path(source))
    elif isinstance(source, NamedBytes):
        file = source
    elif isinstance(source, bytes):
        file = NamedBytes("table", source)
    else:
        file = _from_stream(source)
    limits.check_file_size(len(file.content))
    return file


def _from_path(path: Path) -> NamedBytes:
    try:
        if path.is_dir():
            raise FileError(f"{path} is a folder. Name a file in it.")
        limits.check_file_size(path.stat().st_size)
        if path.is_file():
            return NamedBytes(path.name, path.read_bytes())
        with path.open("rb") as pipe:
            return _from_stream(pipe)
    except FileNotFoundError:
        raise FileError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise FileError(
            f"{path} cannot be opened ({error.strerror}). If another program has it open, close it there."
        ) from None


def _from_stream(stream: IO[bytes]) -> NamedBytes:
    if stream.seekable():
        stream.seek(0)  # an upload may have been read before
    name = getattr(stream, "name", None)
    content = stream.read(limits.MAX_FILE_BYTES + 1)
    if isinstance(content, str):
        raise FileError('The file was opened as text. Pass its path, or open it with mode "rb".')
    return NamedBytes(Path(name).name if isinstance(name, str) else "table", content)
