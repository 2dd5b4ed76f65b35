"""Limits on input, far above real use. Past one, reading stops at once."""

from compbench.errors import CompbenchError

MIB = 2**20
DOCUMENT_BYTES = 256 * MIB
TABLE_BYTES = 4096 * MIB
ARCHIVE_BYTES = 8192 * MIB
ARCHIVE_MEMBERS = 2_000_000
#: Prose shrinks about 4 times, and a bomb 1,000 times or more.
ARCHIVE_RATIO = 200
#: Up to this size an archive may expand at any ratio.
ARCHIVE_ALLOWANCE = 64 * MIB
XML_DEPTH = 256
#: Old pages leave tags open by the hundred.
HTML_DEPTH = 2048
MAIL_DEPTH = 64
#: The messages of a mailbox or a chat, or the records of a FASTA file.
RECORDS = 2_000_000
#: What the library that parses a PDF, RTF or LaTeX file may spend: so much, and so much more for each MiB.
PARSER_SECONDS, PARSER_SECONDS_PER_MIB = 20, 30
PARSER_BYTES, PARSER_BYTES_PER_MIB = 768 * MIB, 16 * MIB


class PastLimit(CompbenchError):
    """Stops the whole reading, where another fault in a file only leaves that file out."""


def check_size(name: str, size: int, limit: int = DOCUMENT_BYTES) -> None:
    if size > limit:
        raise PastLimit(f"{name} is past the limit of {limit // MIB:,} MiB. Split it.")


def check_records(name: str, count: int) -> None:
    if count > RECORDS:
        raise PastLimit(f"{name} is past the limit of {RECORDS:,} messages or records. Split it.")


def too_deep(name: str, parts: str, limit: int) -> PastLimit:
    return PastLimit(f"{name} nests its {parts} past the limit of {limit} levels.")


def most_unpacked(packed: int) -> int:
    return min(ARCHIVE_BYTES, max(ARCHIVE_ALLOWANCE, ARCHIVE_RATIO * packed))


def check_expansion(name: str, packed: int, unpacked: int, members: int = 1) -> None:
    if unpacked > most_unpacked(packed):
        raise PastLimit(
            f"{name} expands from {packed:,} to at least {unpacked:,} bytes, past the limit of "
            f"{ARCHIVE_RATIO} times its size or {ARCHIVE_BYTES // MIB:,} MiB. If you trust it, unpack it."
        )
    if members > ARCHIVE_MEMBERS:
        raise PastLimit(
            f"{name} is past the limit of {ARCHIVE_MEMBERS:,} members. If you trust it, unpack it."
        )
