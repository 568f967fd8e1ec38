"""Music files written for the tests."""

import io
import struct
from pathlib import Path

import mido
import numpy as np

from msim_gui.song.load import read_song
from msim_gui.song.model import ReadSettings

CASES = Path(__file__).parent / "cases"


def read(content, name="song", **choices):
    data = content.encode() if isinstance(content, str) else content
    return read_song(data, name, ReadSettings(**choices))


def rows(song):
    """(pitch, onset, duration) of each note."""
    notes = song.notes[["pitch", "onset", "duration"]].tolist()
    return [(pitch, round(onset, 4), round(length, 4)) for pitch, onset, length in notes]


def pitches(song):
    return song.notes["pitch"].tolist()


def raw_midi(*tracks, division=96, file_type=1):
    """Tracks are given in hexadecimal, without their ending."""
    bodies = [bytes.fromhex(track + "00ff2f00") for track in tracks]
    header = struct.pack(">4sIHHH", b"MThd", 6, file_type, len(tracks), division)
    return header + b"".join(b"MTrk" + struct.pack(">I", len(body)) + body for body in bodies)


def midi(tracks, bpm=100, metre=(4, 4), names=()):
    """Written by mido, from each track's rows of (pitch, onset, duration)."""
    file = mido.MidiFile(ticks_per_beat=480)
    signature = mido.MetaMessage("time_signature", numerator=metre[0], denominator=metre[1])
    file.add_track().extend([signature, mido.MetaMessage("set_tempo", tempo=round(6e7 / bpm))])
    for channel, notes in enumerate(tracks):
        track = file.add_track(names[channel] if names else None)
        events = [(round(onset * 480), 80, pitch) for pitch, onset, _ in notes]
        events += [(round((onset + length) * 480), 0, pitch) for pitch, onset, length in notes]
        now = 0
        for tick, velocity, pitch in sorted(events):
            fields = {"note": int(pitch), "velocity": velocity, "channel": channel}
            track.append(mido.Message("note_on", time=tick - now, **fields))
            now = tick
    stream = io.BytesIO()
    file.save(file=stream)
    return stream.getvalue()


def arrangement(beats=4, bars=48, seed=0):
    """A tune, chords and a bass, whose harmony changes with each bar."""
    rng = np.random.default_rng(seed)
    scale = [60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79, 81]
    rhythms = {
        3: [[1, 1, 1], [1.5, 0.5, 1], [2, 0.5, 0.5], [1, 0.5, 0.5, 1], [3]],
        4: [[1, 1, 1, 1], [1.5, 0.5, 1, 1], [2, 0.5, 0.5, 1], [1, 0.5, 0.5, 1, 1], [3, 0.5, 0.5]],
    }[beats]
    tune, chords, bass, step = [], [], [], 6
    for bar in range(bars):
        start, root = bar * beats, [0, 5, 3, 4, 0, 3, 1, 4][bar % 8]
        bass.append((scale[root] - 24, start, beats))
        for at in np.arange(0.5, beats, 0.5):
            chords.append((scale[root + [0, 2, 4, 2][int(at * 2) % 4]] - 12, start + at, 0.5))
        for length in rhythms[rng.integers(len(rhythms))]:
            step = int(np.clip(step + rng.choice([-2, -1, -1, 0, 1, 1, 2]), 2, 12))
            tune.append((scale[step], start, length))
            start += length
    return [tune, chords, bass]


def moved(tracks, later=0.0, stretch=1.0, up=0):
    return [[(p + up, on * stretch + later, d * stretch) for p, on, d in notes] for notes in tracks]


def note(name, length=4, extra="", before=""):
    """A MusicXML note such as "C4" or "F#5", in quarters; a rest for None."""
    alter = f"<alter>{name.count('#') - name.count('-')}</alter>" if name else ""
    pitch = name and f"<pitch><step>{name[0]}</step>{alter}<octave>{name[-1]}</octave></pitch>"
    return f"<note>{before}{pitch or '<rest/>'}<duration>{length * 6:g}</duration>{extra}</note>"


def musicxml(*bars, first=1, metre=(4, 4), title="Air"):
    opening = (
        "<attributes><divisions>6</divisions><time><beats>{}</beats>"
        "<beat-type>{}</beat-type></time></attributes>"
    ).format(*metre)
    measures = "\n".join(
        f'<measure number="{first + index}">{"" if index else opening}{bar}</measure>'
        for index, bar in enumerate(bars)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f"<score-partwise><work><work-title>{title}</work-title></work><part-list>"
        '<score-part id="P"><part-name>Flute</part-name></score-part></part-list>\n'
        f'<part id="P">\n{measures}\n</part></score-partwise>\n'
    )


# One piece in four notations: a pickup, a key signature, a triplet, a tie, a chord and a repeat.
TITLE = "Träumerei für Åsa"
PIECE = {
    "abc": f"X:1\nT:{TITLE}\nM:3/4\nL:1/8\nQ:1/4=90\nK:G\nD2|:G3F (3EFG|^c6-|c2 [Bd]4:|\n",
    "krn": f"!!!OTL: {TITLE}\n**kern\n*M3/4\n*MM90\n*k[f#]\n4d\n=1!|:\n4.g\n8f#\n12e\n12f#\n12g\n"
    "=2\n[2.cc#\n=3\n4cc#]\n2b 2dd\n=:|!\n*-\n",
    "musicxml": musicxml(
        '<sound tempo="90"/>' + note("D4", 1),
        '<barline location="left"><repeat direction="forward"/></barline>'
        + note("G4", 1.5)
        + note("F#4", 0.5)
        + "".join(note(name, 1 / 3) for name in ("E4", "F#4", "G4")),
        note("C#5", 3, '<tie type="start"/>'),
        note("C#5", 1, '<tie type="stop"/>')
        + note("B4", 2)
        + note("D5", 2, before="<chord/>")
        + '<barline><repeat direction="backward"/></barline>',
        first=0,
        metre=(3, 4),
        title=TITLE,
    ),
    "mei": f"""<?xml version="1.0" encoding="UTF-8"?>
<mei xmlns="http://www.music-encoding.org/ns/mei"><meiHead><fileDesc>
<titleStmt><title>{TITLE}</title></titleStmt></fileDesc></meiHead><music><body><mdiv><score>
<scoreDef meter.count="3" meter.unit="4" key.sig="1s" midi.bpm="90">
<staffGrp><staffDef n="1"/></staffGrp></scoreDef><section>
<measure n="0"><staff n="1"><layer><note pname="d" oct="4" dur="4"/></layer></staff></measure>
<measure n="1" left="rptstart"><staff n="1"><layer><note pname="g" oct="4" dur="4" dots="1"/>
<note pname="f" oct="4" dur="8"/><tuplet num="3" numbase="2"><beam>
<note pname="e" oct="4" dur="8"/><note pname="f" oct="4" dur="8"/><note pname="g" oct="4" dur="8"/>
</beam></tuplet></layer></staff></measure>
<measure n="2"><staff n="1"><layer><note xml:id="a" pname="c" oct="5" dur="2" dots="1" accid="s"/>
</layer></staff><tie startid="#a" endid="#b"/></measure>
<measure n="3" right="rptend"><staff n="1"><layer><note xml:id="b" pname="c" oct="5" dur="4"/>
<chord dur="2"><note pname="b" oct="4"/><note pname="d" oct="5"/></chord></layer></staff></measure>
</section></score></mdiv></body></music></mei>
""",
}
_STRAIN = [
    (67, 0, 1.5), (66, 1.5, 0.5), (64, 2, 1 / 3), (66, 7 / 3, 1 / 3), (67, 8 / 3, 1 / 3),
    (73, 3, 4), (71, 7, 2), (74, 7, 2),
]  # fmt: skip
PIECE_NOTES = [(62, 0, 1)] + [
    (pitch, round(start + onset, 4), round(length, 4))
    for start in (1, 10)
    for pitch, onset, length in _STRAIN
]
