"""The exhibit folder: the report's figures, each finding's sound and notes, and the numbers.

File names are the product's own. Users' titles appear only inside the files.
"""

import hashlib
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from msim_gui import __version__
from msim_gui.case.maps import ENSEMBLE_MAPS, RAW, WEIGHTED_SUM, Map, pinned_map, result_map
from msim_gui.case.state import Content
from msim_gui.errors import MsimError
from msim_gui.exhibits import tables
from msim_gui.exhibits.chosen import Chosen, Entry, choose
from msim_gui.exhibits.figure import Figure, ensure_application, printable
from msim_gui.exhibits.labels import match_bars, one_line_finding
from msim_gui.exhibits.maps import analysis_figure
from msim_gui.exhibits.notation.musicxml import musicxml_bytes
from msim_gui.exhibits.passages import arrangement_of, score_of
from msim_gui.exhibits.report.compose import compose
from msim_gui.exhibits.report.document import Illustration
from msim_gui.exhibits.report.maps import is_blank
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.write_midi import midi_bytes
from msim_gui.sound.clips import Mode, make_clip, wav_bytes

INDEX, CHECKSUMS = "index.txt", "SHA256SUMS"
_DRAFT = ".msim-export-"
_CLIPS = {"a": Mode.A, "b": Mode.B, "a-then-b": Mode.IN_TURN, "together": Mode.TOGETHER}
_PRIOR_ART_CLIPS = {"alone": Mode.THIRD, "in-turn": Mode.IN_TURN, "together": Mode.TOGETHER}


@dataclass(frozen=True)
class _File:
    name: str
    data: bytes
    about: str


def write_exhibits(
    content: Content,
    folder: str | Path,
    *,
    private_notes: bool = False,
    rejected: bool = False,
    progress: Progress = silent,
) -> list[Path]:
    """Fill a new or empty folder, or replace an earlier export that nobody has changed.

    A file left from an earlier export could show a finding that has since been rejected.
    """
    target = Path(folder)
    earlier = _earlier_export(target)
    ensure_application()
    chosen = choose(content, private_notes=private_notes, rejected=rejected)
    existed = target.exists()
    target.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=target) as draft:
            names = _fill(Path(draft), chosen, progress)
            for path in earlier:
                path.rmdir() if path.is_dir() else path.unlink()
            for path in Path(draft).iterdir():
                path.rename(target / path.name)
    except OSError as error:  # It would name the draft, which the user never sees.
        raise OSError(error.errno, error.strerror, str(folder)) from error
    finally:
        if not existed and not any(target.iterdir()):
            target.rmdir()
    return [target / name for name in names]


def _earlier_export(folder: Path) -> list[Path]:
    """All that `folder` holds, deepest first. Raises MsimError unless an export wrote all of it."""
    if folder.is_file():
        raise MsimError(f"{folder} is a file. Choose a new or empty folder for the exhibits.")
    listing, index = folder / CHECKSUMS, folder / INDEX
    exported = listing.is_file() and index.is_file() and index.read_bytes().startswith(b"Exhibits")
    known = set(listing.read_text("utf-8", "replace").splitlines()) if exported else set()

    def ours(path: Path) -> bool:
        name = path.relative_to(folder).as_posix()
        if name.startswith(_DRAFT):  # of an export that was killed
            return True
        if not exported or path.is_symlink():
            return False
        return path.is_dir() or path == listing or _checksum(name, path.read_bytes()) in known

    if not all(map(ours, folder.rglob("*"))):
        raise MsimError(
            f"{folder} holds other files. Choose a new or empty folder for the exhibits."
        )
    return sorted(folder.rglob("*"), reverse=True)


def _fill(folder: Path, chosen: Chosen, progress: Progress) -> list[str]:
    described: dict[str, str] = {}
    checksums = []

    def write(name: str, data: bytes) -> None:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
        checksums.append(_checksum(name, data))

    for file in _files(chosen, progress):
        write(file.name, file.data)
        described[file.name] = file.about
    write(INDEX, _index(chosen, described).encode())
    (folder / CHECKSUMS).write_bytes("".join(f"{line}\n" for line in checksums).encode())
    return [*described, INDEX, CHECKSUMS]


def _files(chosen: Chosen, progress: Progress) -> Iterator[_File]:
    figures = list(_figures(chosen, stage(progress, 0, 0.2)))
    for done, (name, figure, about) in enumerate(figures):
        progress(0.2 + 0.4 * done / len(figures), "Drawing the figures")
        yield _File(f"figures/{name}.svg", figure.svg(), about)
        yield _File(f"figures/{name}.png", figure.png(), about)
    for done, entry in enumerate(chosen.entries):
        share = 0.6 + 0.3 * done / len(chosen.entries)
        yield from _passages(chosen, entry, stage(progress, share, share))
    analysis = chosen.analysis
    for name, shown in _maps(chosen):
        progress(0.9, "Writing the tables")
        about = f"{shown.title}: a row for each bar of A, a column for each bar of B."
        yield _File(f"data/{name}.csv", tables.matrix_csv(analysis, shown), about)
    yield _File("data/matches.csv", tables.matches_csv(analysis), "The model’s matches.")
    yield _File("data/findings.csv", tables.findings_csv(chosen), "The passages, with counts.")


def _figures(chosen: Chosen, progress: Progress) -> Iterator[tuple[str, Figure, str]]:
    """Numbered as in the report, and then the maps that it leaves out."""
    for block, number in compose(chosen, progress).numbered():
        if not isinstance(block, Illustration):
            continue
        for index, piece in enumerate(block.pieces, 1):
            name = f"figure-{number:02d}-{block.name}"
            if block.columns > 1:
                name += f"-{_slug(piece.title)}"
            elif len(block.pieces) > 1:
                name += f"-{index}"
            yield name, piece, f"Figure {number}. {block.caption}"
    for name, shown in _maps(chosen):
        if shown.key in (RAW, WEIGHTED_SUM) or is_blank(shown):
            yield name, analysis_figure(chosen.analysis, shown), shown.meaning


def _maps(chosen: Chosen) -> Iterator[tuple[str, Map]]:
    analysis = chosen.analysis
    for key in ENSEMBLE_MAPS:
        yield _slug(key), result_map(analysis, key)
    for key in analysis.result.heatmaps:
        shown = result_map(analysis, key)
        yield f"map-{_slug(shown.label)}", shown
    for pinned in chosen.content.pinned:
        shown = pinned_map(analysis, pinned)
        yield f"pinned-{_slug(shown.label)}", shown


def _passages(chosen: Chosen, entry: Entry, progress: Progress) -> Iterator[_File]:
    content, a, b, finding = chosen.content, chosen.analysis.a, chosen.analysis.b, entry.finding
    stem, bars = f"{entry.slug}/{entry.slug}", f"{entry.name}, {match_bars(a, b, finding.match)}"
    arrangement = arrangement_of(content, finding)
    for name, mode in _CLIPS.items():
        clip = make_clip(arrangement, mode)
        heard = f"{mode.value} alone" if mode in (Mode.A, Mode.B) else mode.value
        about = f"{bars}: {heard}. {clip.statement}"
        yield _File(f"{stem}-{name}.wav", wav_bytes(clip, progress), about)
    for side, excerpt in zip("AB", arrangement.excerpts, strict=True):
        about = f"{bars}: {side} alone. {arrangement.statement()}"
        data = midi_bytes(replace(excerpt.heard, title=printable(about)))
        yield _File(f"{stem}-{side.lower()}.mid", data, about)
    about = f"{bars}. {arrangement.statement(heard=False)}"
    yield _File(f"{stem}.musicxml", musicxml_bytes(score_of(content, finding)), about)
    art = finding.prior_art
    for number, work in enumerate(art.works if art else (), 1):
        name, bars = f"{stem}-prior-art-{number}", f"{entry.name} and {work.credit} (C)"
        arrangement = arrangement_of(content, finding, work)
        for ending, mode in _PRIOR_ART_CLIPS.items():
            clip = make_clip(arrangement, mode)
            about = f"{bars}: {'C alone' if mode is Mode.THIRD else ending.replace('-', ' ')}"
            yield _File(
                f"{name}-{ending}.wav", wav_bytes(clip, progress), f"{about}. {clip.statement}"
            )
        data = musicxml_bytes(score_of(content, finding, work))
        yield _File(f"{name}.musicxml", data, f"{bars}. {arrangement.statement(heard=False)}")


def _index(chosen: Chosen, described: dict[str, str]) -> str:
    analysis, content = chosen.analysis, chosen.content
    lines = [f"Exhibits{f': {content.title}' if content.title else ''}", ""]
    if chosen.private:
        lines += ["NOT FOR DISCLOSURE: this folder holds private notes or rejected findings.", ""]
    for side, song in (("A", analysis.a), ("B", analysis.b)):
        lines.append(f"Song {side}: {song.title}")
        if song.source:
            lines.append(f"    {song.source.name}, SHA-256 {song.source.sha256}")
    model = analysis.result.model
    lines += [f"Model: {model.label}, in msim {__version__}", f"    SHA-256 {model.sha256}", ""]
    lines += [one_line_finding(analysis), *chosen.cautions, ""]
    lines += ["The sound is synthesised from the notes. It is not taken from any recording.", ""]
    groups: dict[str, list[str]] = {}
    for name, about in described.items():
        groups.setdefault(about, []).append(name)
    for about, names in groups.items():
        lines += [*names, f"    {about}"]
    return printable("\n".join(lines)) + "\n"


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))


def _checksum(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()}  {name}"
