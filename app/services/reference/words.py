"""Text as the words that it is searched and sorted by."""

import re
import unicodedata

_GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower()} "
    for code in range(ord("α"), ord("ω") + 1)
} | {ord("λ"): " lambda "}  # Unicode spells it "lamda".
WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    """Without case or accents, and with Greek letters spelled out."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
    return WORD.findall(plain.translate(_GREEK))
