"""Unpacks gzip, bzip2, xz, zip and tar, within the limit on unpacked size."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from finsent.errors import FinSentError
from finsent.files.table import refusal
from finsent.settings import MAX_UNPACKED_BYTES, MEGABYTE

ZIP = b"PK\3\4"
BROKEN = (
    *(zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error),
    *(OSError, EOFError, ValueError, NotImplementedError),
)
_STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_TAR_MARK = slice(257, 263)
_MOST_FILES = 1000


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise FinSentError(f"{name} unpacks to more than {limit:,} MB. Split it.")


def open_zip(name: str, data: bytes) -> zipfile.ZipFile:
    """A member never gives more bytes than it declares, so the declared sizes bound them all."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except BROKEN:
        raise refusal(name, "a broken workbook or archive") from None
    check_unpacked(name, sum(member.file_size for member in archive.infolist()))
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise FinSentError(f"{name} is protected by a password. Unpack it, and give its file.")
    return archive


def is_archive(data: bytes) -> bool:
    return data.startswith((ZIP, *_STREAMS)) or _is_tar(data)


def _is_tar(data: bytes) -> bool:
    return data[_TAR_MARK] in (b"ustar\0", b"ustar ") and b"\0" in data[:100]


def members(name: str, data: bytes) -> dict[str, bytes]:
    """The files in an archive, by name, without those that operating systems add."""
    try:
        if data.startswith(ZIP):
            archive = open_zip(name, data)
            paths = _wanted(name, [member.filename for member in archive.infolist()])
            return {path: archive.read(path) for path in paths}
        data = _decompressed(name, data)
        if not _is_tar(data):
            return {PurePosixPath(name).stem: data}
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
            files = {member.name: member for member in tar if member.isfile()}
            check_unpacked(name, sum(member.size for member in files.values()))
            streams = {path: tar.extractfile(files[path]) for path in _wanted(name, list(files))}
            return {path: stream.read() for path, stream in streams.items() if stream}
    except BROKEN:
        raise refusal(name, "a broken archive") from None


def _wanted(name: str, paths: list[str]) -> list[str]:
    files = [path for path in paths if not path.endswith("/") and "__MACOSX/" not in path]
    files = [path for path in files if not PurePosixPath(path).name.startswith(".")]
    if len(files) > _MOST_FILES:
        raise FinSentError(f"{name} holds more than {_MOST_FILES:,} files. Join them into one.")
    return files


def _decompressed(name: str, data: bytes) -> bytes:
    opener = next((opener for mark, opener in _STREAMS.items() if data.startswith(mark)), None)
    if opener is None:
        return data
    size = 0
    with opener(io.BytesIO(data)) as stream:
        # Measured before anything is kept, so that a file past the limit costs no memory.
        while block := stream.read(MEGABYTE):
            size += len(block)
            check_unpacked(name, size)
        stream.seek(0)
        return bytes(stream.read(size))
