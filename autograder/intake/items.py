"""Lists the files of a notebook, a folder or a zip, without reading or unpacking them."""

import contextlib
import functools
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder import limits
from autograder.errors import Refusal

_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_WORK = re.compile(r"\.ipynb(\.\w+)?$|\.(zip|py|pdf|docx?)$", re.IGNORECASE)
_UTF8_FLAG = 0x800
READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class Item:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    on_disk: Path | None = None
    saved: float = 0.0  # when it, or the zip that holds it, was written, in Unix time

    @property
    def fetched(self) -> float:
        """Unpacking gives a file the zip's own date for it, which has no zone."""
        return self.on_disk.stat().st_ctime if self.on_disk else self.saved

    @property
    def is_litter(self) -> bool:
        return any(map(_is_litter, self.path.parts))

    @property
    def may_be_work(self) -> bool:
        """Whether it is a notebook, or what students hand in by mistake for one."""
        return bool(_WORK.search(self.path.name))


@contextlib.contextmanager
def listed(source: Path, skipped: Path) -> Iterator[list[Item]]:
    """`skipped` is the grading folder, which may lie inside `source`."""
    if source.is_dir():
        yield _folder_items(source, skipped.resolve())
    elif not source.is_file():
        raise Refusal(f"There is no file or folder at {source}.")
    elif source.suffix.lower() == ".zip":
        try:
            archive = zipfile.ZipFile(source)
        except READ_ERRORS as error:
            raise Refusal(f"{source} cannot be opened as a zip: {error}.") from None
        with archive:
            yield archive_items(archive, str(source), limits.ARCHIVE_BYTES, source.stat().st_mtime)
    else:
        name, stat = PurePosixPath(printable(source.name)), source.stat()
        yield [Item(name, stat.st_size, source.read_bytes, saved=stat.st_mtime)]


def archive_items(
    archive: zipfile.ZipFile, label: str, largest: int, saved: float = 0
) -> list[Item]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > limits.ARCHIVE_FILES:
        raise Refusal(f"{label} is over the limit of {limits.ARCHIVE_FILES:,} files.")
    if sum(member.file_size for member in members) > largest:
        raise Refusal(f"{label} would unpack past the limit of {largest // limits.MB:,} MB.")
    items = []
    for member in members:
        path = PurePosixPath(_member_name(member).replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0][1:] == ":":
            raise Refusal(f"{label} would unpack outside its folder: {member.filename!r}.")
        read = functools.partial(_unpack, archive, member)
        items.append(Item(path, member.file_size, read, saved=saved))
    return sorted(items, key=lambda item: item.path)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        # macOS and many servers write UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return printable(name)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        # Never more than the size that was checked, whatever the compressed data claim.
        return stream.read(member.file_size + 1)


def _folder_items(folder: Path, skipped: Path) -> list[Item]:
    items = []
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if Path(parent, name).resolve() != skipped]
        # These are listed as one item each, and not entered.
        closed = [n for n in subfolders if _is_litter(n) or Path(parent, n).is_symlink()]
        subfolders[:] = set(subfolders) - set(closed)
        for path in (Path(parent, name) for name in (*names, *closed)):
            relative = PurePosixPath(printable(path.relative_to(folder).as_posix()))
            if path.is_symlink() or not path.is_file():
                items.append(Item(relative, 0, _refuse_link))
            else:
                stat = path.stat()
                items.append(Item(relative, stat.st_size, path.read_bytes, path, stat.st_mtime))
    return sorted(items, key=lambda item: item.path)


def _refuse_link() -> bytes:
    # An unpacked download can hold a link to the solutions, or to a classmate's work.
    raise OSError("it is a link or a device, not an ordinary file")


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _LITTER


def printable(name: str) -> str:
    """Composed, since macOS spells an accented letter as two characters."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
