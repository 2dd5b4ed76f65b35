"""The members of zip and tar archives, within the limits."""

import io
import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from compbench.corpus.decoding import guess_encoding
from compbench.corpus.files import File, Unreadable, tidy_name
from compbench.corpus.limits import ARCHIVE_BYTES, TABLE_BYTES, check_expansion, check_size

# zipfile raises RuntimeError for a password or an unknown method.
_FAULTS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
_UTF8_NAME = 0x800
#: What macOS and the zip programs of Windows write names in.
_NAME_ENCODINGS = ("utf-8", "cp437", "cp852", "cp866", "cp932", "cp949", "gb18030")
#: Names are short, so chardet is never very sure. Below this, the format's own CP437 stands.
_NAME_CONFIDENCE = 0.02


def members(archive: File, path: Path) -> list[File]:
    if archive.suffix == ".zip":
        return zip_members(archive.name, archive.stored(ARCHIVE_BYTES))
    try:
        return list(_tar_members(archive, path))
    except _FAULTS:
        raise Unreadable(archive.name, "a damaged archive, or no tar archive") from None


def zip_members(name: str, data: bytes) -> list[File]:
    """Also opens docx, ODT, EPUB and xlsx files, which are zip archives."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (*_FAULTS, ValueError):
        raise Unreadable(name, "damaged, or not the format that its name says") from None
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    check_expansion(name, len(data), sum(entry.file_size for entry in entries), len(entries))
    return [
        File(_relative(member), entry.file_size, partial(_unzip, archive, entry))
        for member, entry in zip(_zip_names(entries), entries, strict=True)
    ]


def _zip_names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS store names in their own encoding and do not say which; zipfile assumes CP437."""
    names = [entry.filename for entry in entries]
    unsure = [
        i for i, entry in enumerate(entries) if not (entry.flag_bits & _UTF8_NAME or names[i].isascii())
    ]
    if unsure:
        stored = "\n".join(names[i].replace("\n", " ") for i in unsure).encode("cp437", "replace")
        encoding, confidence = guess_encoding(stored, _NAME_ENCODINGS)
        if encoding and confidence >= _NAME_CONFIDENCE:
            for i, decoded in zip(unsure, stored.decode(encoding, "replace").split("\n"), strict=False):
                names[i] = decoded
    return names


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as stream:
            # Asking for the declared size bounds the memory that a false header can claim.
            return stream.read(entry.file_size)
    except (*_FAULTS, ValueError):
        raise OSError("needs a password" if entry.flag_bits & 1 else "damaged in the archive") from None


def _tar_members(archive: File, path: Path) -> Iterator[File]:
    """A compressed tar cannot seek, so its members are read in one pass."""
    contents: dict[str, bytes] = {}
    unpacked = 0
    with tarfile.open(path) as tar:
        for count, entry in enumerate(tar, 1):
            name = _relative(entry.name)
            unpacked += entry.size + tarfile.BLOCKSIZE
            check_expansion(archive.name, archive.size, unpacked, count)
            check_size(name, entry.size, TABLE_BYTES)
            if entry.isfile() and (stream := tar.extractfile(entry)):
                contents[name] = stream.read()
                yield File(name, entry.size, partial(bytes, contents[name]))
            elif not entry.isdir():
                folder = posixpath.dirname(name) if entry.issym() else ""
                target = _relative(posixpath.join(folder, entry.linkname))
                yield File(name, 0, partial(_linked, contents, target))


def _linked(contents: dict[str, bytes], target: str) -> bytes:
    if target not in contents:
        raise OSError("a link that leaves the archive, or no regular file")
    return contents[target]


def _relative(name: str) -> str:
    return tidy_name(posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/"))
