"""The starter library: collections of the corpus that music21 installs on the user's machine.

Terms are those that the files or the corpus state. A year is the latest that a collection's works
can have (its publication, or its composer's death), and is used only where a file gives none.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from msim_gui.errors import LibraryError
from msim_gui.library.adding import Added, Origin, add_files
from msim_gui.library.store import Library
from msim_gui.progress import Progress, silent

CORPUS_TERMS = (
    "music21 distributes its corpus with the encoders’ permission. Its makers believe that each "
    "piece is out of copyright in the United States or licensed for use, and warn that some "
    "encodings are not for commercial use and that other countries’ law may differ."
)
_NONE_STATED = "The files state no restriction."
_SONG_SUFFIXES = {".abc", ".krn", ".mxl", ".xml", ".musicxml"}


@dataclass(frozen=True)
class Collection:
    key: str
    name: str
    terms: str
    contents: tuple[tuple[str, str, int | None], ...]  # a pattern of files, composer, year
    restricted: bool = False  # non-commercial, or rights reserved: left out by default

    def installed(self) -> bool:
        """The self-contained application leaves out the restricted collections."""
        return any(corpus_folder().glob(self.contents[0][0]))

    def files(self) -> dict[Path, Origin]:
        return {
            path: Origin(self.name, composer, year)
            for pattern, composer, year in self.contents
            for path in sorted(corpus_folder().glob(pattern))
            if path.suffix in _SONG_SUFFIXES
        }


_BACH = "Johann Sebastian Bach"
COLLECTIONS = (
    Collection(
        "bach",
        "Bach: chorales and other works",
        _NONE_STATED,
        (("bach/*.mxl", _BACH, 1750), ("bach/*.xml", _BACH, 1750)),
    ),
    Collection(
        "oneill",
        "O’Neill’s Music of Ireland",
        f"{_NONE_STATED} They name their transcribers.",
        (("oneills1850/*", "", 1903),),
    ),
    Collection(
        "ryan",
        "Ryan’s Mammoth Collection",
        f"{_NONE_STATED} They name their transcribers.",
        (("ryansMammoth/*", "", 1883),),
    ),
    Collection(
        "aird",
        "Aird’s Airs",
        f"{_NONE_STATED} Transcribed by Jack Campin.",
        (("airdsAirs/*", "", 1803),),
    ),
    Collection(
        "folk",
        "Northumbrian and American fife tunes",
        f"{_NONE_STATED} Edited by Jack Campin.",
        (("miscFolk/north*", "", 1882), ("miscFolk/american*", "", None)),
    ),
    Collection(
        "classical",
        "Classical and Romantic works",
        "Public domain, CC BY (Corelli), CC BY-SA (Beach, Webern), or no restriction stated.",
        (
            ("beach/*", "Amy Beach", 1915),
            ("beethoven/**/*", "Ludwig van Beethoven", 1827),
            ("chopin/*", "Frédéric Chopin", 1849),
            ("corelli/*", "Arcangelo Corelli", 1713),
            ("cpebach/*", "Carl Philipp Emanuel Bach", 1788),
            ("handel/**/*", "George Frideric Handel", 1759),
            ("haydn/**/*", "Joseph Haydn", 1809),
            ("mozart/**/*", "Wolfgang Amadeus Mozart", 1791),
            ("schoenberg/**/*", "Arnold Schoenberg", 1951),
            ("schubert/*", "Franz Schubert", 1828),
            ("schumann_clara/**/*", "Clara Schumann", 1896),
            ("schumann_robert/**/*", "Robert Schumann", 1856),
            ("verdi/*", "Giuseppe Verdi", 1901),
            ("weber/*", "Carl Maria von Weber", 1826),
            ("webern/*", "Anton Webern", 1945),
        ),
    ),
    Collection(
        "songs",
        "Early American and Hawaiian popular music",
        "Public domain, CC0, or no restriction stated.",
        (
            ("johnson_j_r/*", "J. Rosamond Johnson", 1954),
            ("joplin/*", "Scott Joplin", 1917),
            ("leadSheet/foster*", "Stephen Foster", 1864),
            ("liliuokalani/*", "Liliuokalani", 1884),
        ),
    ),
    Collection(
        "early",
        "Medieval and Renaissance works",
        "GNU GPL (Josquin), CC BY-SA (Ciconia, Luca), CC0 (Lusitano), or no restriction stated.",
        tuple(
            (f"{folder}/*", "", 1600)
            for folder in ("trecento", "josquin", "ciconia", "luca", "lusitano")
        ),
    ),
    Collection(
        "essen",
        "Essen folk songs",
        "Non-commercial use only, by permission of Ewa Dahlig-Turek. Legal status unclear.",
        (("essenFolksong/*", "", None),),
        restricted=True,
    ),
    Collection(
        "palestrina",
        "Palestrina: masses",
        "© 2000 John Miller. Rights to derivative electronic formats are reserved.",
        (("palestrina/*", "Giovanni Pierluigi da Palestrina", 1594),),
        restricted=True,
    ),
    Collection(
        "monteverdi",
        "Monteverdi: madrigals",
        "Some files carry the copyright notice of Ut Orpheus Edizioni, 2003.",
        (("monteverdi/*", "Claudio Monteverdi", 1643),),
        restricted=True,
    ),
    Collection(
        "bach-kern",
        "Bach: three kern encodings",
        "© 1994 CCARH. Rights to derivative electronic formats are reserved.",
        (("bach/*.krn", _BACH, 1750),),
        restricted=True,
    ),
)


def corpus_folder() -> Path:
    spec = find_spec("music21")  # finds it without the cost of importing it
    folder = Path(spec.origin).parent / "corpus" if spec and spec.origin else None
    if folder is None or not (folder / "bach").is_dir():
        raise LibraryError("This copy of music21 came without its corpus.")
    return folder


def add_starter(
    library: Library,
    collections: Iterable[str] | None = None,
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> Added:
    """Add the collections with these keys; by default, all that are not restricted."""
    by_key = {collection.key: collection for collection in COLLECTIONS}
    if collections is None:
        collections = [key for key, collection in by_key.items() if not collection.restricted]
    files: dict[Path, Origin] = {}
    for key in collections:
        if key not in by_key:
            raise LibraryError(f"There is no collection “{key}”. There are: {', '.join(by_key)}.")
        if not by_key[key].installed():
            raise LibraryError(f"This copy of msim came without the collection “{key}”.")
        files |= by_key[key].files()
    return add_files(library, files, workers=workers, progress=progress)
