"""Student IDs: when two are the same, and which questions one picks.

The student's notebook and the grader both call `pick`, perhaps from different versions of
treelab. Any change to what these functions return needs a new format version.
"""

import hashlib
import unicodedata


def normalise(student_id: object) -> str:
    """An ID without its case, spaces or leading zeros.

    >>> normalise(" 00Ab 12"), normalise(1200), normalise("000"), normalise("  ")
    ('ab12', '1200', '0', '')
    """
    folded = unicodedata.normalize("NFKC", str(student_id)).casefold()
    # Controls, spaces and the invisible marks that come with text pasted from a web page.
    kept = "".join(c for c in folded if unicodedata.category(c) not in ("Cc", "Cf", "Cs", "Zs"))
    return kept.lstrip("0") or kept[:1]


def pick(build: str, student_id: object, number: int, n_variants: int) -> int:
    """Which variant of question `number` this student gets."""
    digest = hashlib.sha256(f"{build}\n{normalise(student_id)}\n{number}".encode()).digest()
    return int.from_bytes(digest[:8], "big") % n_variants


def printable(text: str, most: int = 300) -> str:
    r"""A student's text on one line, cut short, and free of anything that UTF-8 cannot hold.

    >>> printable("a\n\ud800b"), printable("x" * 9, most=6)
    ('a b', 'xxx...')
    """
    words = "".join(c if c.isprintable() else " " for c in text.strip()[: most + 1])
    return " ".join(words.split()) if len(words) <= most else words[: most - 3] + "..."
