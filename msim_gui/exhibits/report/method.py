"""The report's last section: method, settings, measured error rates and limits."""

from collections.abc import Iterator

from msim_gui import __version__
from msim_gui.case.analysis import Analysis
from msim_gui.exhibits.chosen import Chosen
from msim_gui.exhibits.report import document as doc
from msim_gui.exhibits.report.document import Block, Table, Text
from msim_gui.exhibits.report.words import inline

_LIMITS = (
    "The comparison is of the notes in two files. It does not hear a recording, and takes no "
    "account of lyrics, timbre, production or drums. An error in a transcription is an error here.",
    "Similarity is not copying. Unrelated works share scales, cadences, rhythms and chord "
    "progressions, and this report says nothing of access, independent creation or what the law "
    "protects.",
    "A low score does not show that two songs are unrelated. A short or heavily varied borrowing "
    "can be missed.",
    "Figures for chance and error were measured on particular collections of music. They may not "
    "hold for music of another style or length.",
    "Keys, chords that a file does not name, and the spelling and rhythm of notation made from "
    "MIDI are estimates.",
)
_REFERENCES = (
    "A. Saner and M. Chen, “Music Similarity Detection Through Comparative Imagery Data”, Applied "
    "Sciences 15, 7706 (2025).",
    "P. E. Savage, C. Cronin, D. Müllensiefen and Q. D. Atkinson, “Quantitative evaluation of "
    "music copyright infringement”, Proceedings of the 8th International Workshop on Folk Music "
    "Analysis, 61–66 (2018).",
)


def method_blocks(chosen: Chosen) -> Iterator[Block]:
    analysis = chosen.analysis
    if analysis.outdated:
        yield Text(
            "The model that gave these results is not installed, so its method is not described "
            "here. The table of settings identifies it."
        )
    else:
        yield from (Text(paragraph) for paragraph in _about(analysis, "method"))
        if choices := _about(analysis, "choices"):
            yield Text("Choices that the published method leaves open", doc.SUBHEADING)
            yield from (Text(choice, doc.BULLET) for choice in choices)
    yield Text("Settings", doc.SUBHEADING)
    yield Table(
        "What is needed, with the sources of section 2, to repeat this analysis.",
        ("Setting", "Value"),
        tuple(_settings(chosen)),
        (100, 350),
    )
    yield Text("Measured error rates", doc.SUBHEADING)
    yield Text(analysis.result.model.error_rates or "None were measured for this model.")
    yield from (Text(caution, lead="Caution.") for caution in analysis.cautions)
    yield Text("Limits", doc.SUBHEADING)
    yield from (Text(limit, doc.BULLET) for limit in _LIMITS)
    searched = [entry for entry in chosen.entries if entry.finding.prior_art]
    if searched:
        yield Text("A search for prior art covers only the library that it names.", doc.BULLET)
    if unsearched := [entry.name.lower() for entry in chosen.entries if entry not in searched]:
        which = f" for {', '.join(unsearched)}" if searched else ""
        yield Text(f"This report includes no search for prior art{which}.", doc.BULLET)
    yield Text("References", doc.SUBHEADING)
    yield from (Text(reference, doc.BULLET) for reference in _REFERENCES)


def _about(analysis: Analysis, key: str) -> list[str]:
    """A model from elsewhere may hold anything under these keys."""
    texts = analysis.model.about.get(key)
    return [text for text in texts if isinstance(text, str)] if isinstance(texts, list) else []


def _settings(chosen: Chosen) -> Iterator[tuple[str, str]]:
    result, rendition = chosen.analysis.result, chosen.content.rendition
    yield "Program", f"msim {__version__}"
    yield "Model", inline(result.model.label)
    yield "Model’s SHA-256", result.model.sha256
    own = f"the model’s own is {result.model.threshold:.6g}"
    changed = result.threshold != result.model.threshold
    yield "Threshold", f"{result.threshold:.6g} ({own if changed else 'the model’s own'})"
    switches = {
        "same key": rendition.same_key,
        "same tempo": rendition.same_tempo,
        "neutral instrument": rendition.neutral_instrument,
    }
    shown = ", ".join(name for name, on in switches.items() if on)
    yield (
        "Passages shown",
        f"With {shown}. Each figure states what was altered. No score or count depends on this."
        if shown
        else "In their own keys, tempos and instruments.",
    )
