"""Writing results: whole or not at all, and never over earlier ones unless asked."""

import secrets
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from woakelm.errors import OutputError
from woakelm.shield import SHIELD

DRAFTS = f".{'[0-9a-f]' * 12}.part"
RENAME_PAUSES = (0.05, 0.2, 0.75)  # on Windows, a virus scanner holds a new file for a moment


def check_folder(
    folder: Path, overwrite: bool, names: Iterable[str] = (), inputs: Collection[Path] = ()
) -> None:
    """To be called before the work, so that none is wasted. `names` are the files that it will write."""
    with _explained(folder):
        if folder.is_dir() and any(folder.iterdir()) and not overwrite:
            raise OutputError(f"The folder {folder} is not empty. Name a new one, or add --overwrite.")
        _rehearse(folder)
    for name in names:
        _check_replaceable(folder / name, inputs)


def check_file(path: Path, overwrite: bool, inputs: Collection[Path]) -> None:
    _check_replaceable(path, inputs)
    with _explained(path):
        if not path.exists():
            _rehearse(path)
        elif path.stat().st_size and not overwrite:
            raise OutputError(f"The file {path} already exists. Name a new one, or add --overwrite.")


def write_file(path: Path, content: bytes) -> None:
    with SHIELD, _explained(path), _draft_in(path.parent) as draft:
        draft.write_bytes(content)
        _rename(draft, path)


def write_folder(folder: Path, contents: Mapping[str, bytes], outdated: Iterable[str] = ()) -> None:
    """Old results and new are never mixed, even after a kill. Files that are not named are left alone."""
    with SHIELD, _explained(folder), _draft_in(folder if folder.is_dir() else folder.parent) as draft:
        draft.mkdir()
        for name, content in contents.items():
            (draft / name).write_bytes(content)
        if folder.is_dir():
            _swap_in(draft, folder, [*contents], [*contents, *outdated])
        else:
            _rename(draft, folder)


def clear_drafts(folder: Path) -> None:
    """Those that a killed process has left."""
    with suppress(OSError):
        for draft in folder.glob(DRAFTS):
            _remove(draft)


def _swap_in(draft: Path, folder: Path, new: list[str], old: list[str]) -> None:
    """If one file will not move, as when Excel has it open, those already moved go back."""
    aside = folder / f"earlier-{secrets.token_hex(3)}"  # outlasts a kill, or a way back that fails too
    aside.mkdir()
    with ExitStack() as undo:
        undo.callback(_remove_if_empty, aside)

        def move(name: str, source: Path, target: Path) -> None:
            with _explained(folder / name):
                _rename(source, target)
            undo.callback(_rename, target, source)

        for name in old:
            if (folder / name).is_file():
                move(name, folder / name, aside / name)
        for name in new:
            move(name, draft / name, folder / name)
        undo.pop_all()
    _remove(aside)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _check_replaceable(path: Path, inputs: Collection[Path]) -> None:
    with _explained(path):
        if not path.exists():
            return
        if not path.is_file():
            raise OutputError(f"{path} is a folder or a device, where a file is due. Name another place.")
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise OutputError(f"{path} is an input of this command. Write the result to another place.")
        path.open("r+b").close()


def _rehearse(place: Path) -> None:
    """Make what is missing of a path inside a draft. Only the system knows which names it allows."""
    place = place.resolve()
    nearest = next((path for path in (place, *place.parents) if path.exists()), None)
    if nearest is None:
        raise OutputError(f"There is no drive {place.anchor} to write to. Name another place.")
    if not nearest.is_dir():
        raise OutputError(f"{nearest} is a file, so it cannot hold results. Name a folder.")
    with SHIELD, _draft_in(nearest) as draft:
        (draft / place.relative_to(nearest)).mkdir(parents=True)


def _rename(source: Path, target: Path) -> None:
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """A free name. Whatever still has it at the end is removed."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{secrets.token_hex(6)}.part"
    try:
        yield draft
    finally:
        _remove(draft)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Close it if it is open, or name" if isinstance(error, PermissionError) else "Name"
        raise OutputError(
            f"{path} cannot be written: {error.strerror or error}. {remedy} another place."
        ) from None
