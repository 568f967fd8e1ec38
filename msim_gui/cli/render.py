"""msim render: bars of a song as a WAV file."""

import argparse
from pathlib import Path

from msim_gui.cli.options import add_song_options, song_from_options
from msim_gui.errors import MsimError
from msim_gui.files import write_atomically
from msim_gui.song.labels import parse_bars, span_label
from msim_gui.song.rendition import FASTEST, SLOWEST, Rendition
from msim_gui.sound.clips import song_clip, wav_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the song")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT.wav")
    parser.add_argument("--bars", metavar="2-5", help="printed bars (default: the whole song)")
    parser.add_argument(
        "--speed", type=float, default=1.0, help=f"from {SLOWEST:g} to {FASTEST:g} (default: 1)"
    )
    parser.add_argument(
        "--neutral-instrument",
        action="store_true",
        help="every part on one piano sound, without drums",
    )
    add_song_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.output.suffix.lower() != ".wav":
        raise MsimError(f"{arguments.output}: sound is saved as WAV, so end the name with .wav")
    rendition = Rendition(neutral_instrument=arguments.neutral_instrument, speed=arguments.speed)
    song = song_from_options(arguments.file, arguments)
    bars = range(song.bar_count) if arguments.bars is None else parse_bars(song, arguments.bars)
    clip = song_clip(song, bars, rendition)
    write_atomically(arguments.output, wav_bytes(clip))
    print(f"{arguments.output}: {span_label(song, bars)}, {clip.duration:.1f} s. {clip.statement}")
