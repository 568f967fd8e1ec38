"""Aligned passages in engraved notation: score, then systems, then pages or MusicXML."""
