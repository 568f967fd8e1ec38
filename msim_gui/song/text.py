"""Text from files."""

import re

import chardet


def decode_text(data: bytes) -> str:
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1
    )
    return data.decode(found["encoding"] or "utf-8", "replace")


def one_line(text: str) -> str:
    """A title or a name without control characters, line breaks or undecodable bytes."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
