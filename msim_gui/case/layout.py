"""Which member of a case file holds what. docs/case-file.md describes the format."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

import safetensors.numpy

from msim_gui.case.archive import Damage
from msim_gui.case.checks import check_content, check_stored_song
from msim_gui.case.codec import Decoder, Encoder
from msim_gui.case.state import Content
from msim_gui.engine import model as models
from msim_gui.engine.model import Model
from msim_gui.song.model import Song, Source

_CASE, _ARRAYS, _MODEL = "case.json", "arrays.safetensors", f"model{models.SUFFIX}"


def members_of(content: Content) -> dict[str, bytes]:
    members: dict[str, bytes] = {}
    places: dict[Song, int] = {}

    def source(file: Source) -> dict[str, str]:
        """Its path stays out: a case is passed on, and folder names can be privileged."""
        members[_source_member(file.name, file.sha256)] = file.data
        return {"name": file.name, "sha256": file.sha256}

    def model(used: Model) -> str:
        if used.shipped:
            return used.identity.name
        members[_MODEL] = used.data
        return _MODEL

    encoder = Encoder(
        {Song: lambda song: places.setdefault(song, len(places)), Source: source, Model: model}
    )
    case = encoder.fields(content)
    text = json.dumps({"case": case, "songs": [encoder.fields(song) for song in places]})
    return {_CASE: text.encode(), _ARRAYS: safetensors.numpy.save(encoder.arrays), **members}


def content_of(members: Mapping[str, bytes]) -> Content:
    stored = json.loads(members[_CASE])
    hashes = {name: hashlib.sha256(members[name]).hexdigest() for name in members if "/" in name}

    def source(data: Any) -> Source:
        name, sha256 = (decoder.value(str, data[key]) for key in ("name", "sha256"))
        member = _source_member(name, sha256)
        if hashes[member] != sha256:
            raise Damage("a song does not match its SHA-256")
        return Source(name, members[member], sha256)

    def model(name: Any) -> Model:
        if name in models.SHIPPED:  # any other name would be looked for on the user's disk
            return models.load_model(name)
        if len(members[_MODEL]) > models.MAX_BYTES:
            raise Damage("its model is too large")
        return models.read_model(members[_MODEL])

    decoder: Decoder = Decoder(
        safetensors.numpy.load(members[_ARRAYS]),
        {Song: lambda place: songs[decoder.value(int, place)], Source: source, Model: model},
    )
    songs: list[Song] = [decoder.fields(Song, data) for data in stored["songs"]]
    for song in songs:
        check_stored_song(song)
    content = decoder.fields(Content, stored["case"])
    check_content(content)
    return content


def _source_member(name: str, sha256: str) -> str:
    suffix = re.search(r"\.[A-Za-z0-9]{1,10}\Z", name)
    return f"songs/{sha256}{suffix[0] if suffix else ''}"
