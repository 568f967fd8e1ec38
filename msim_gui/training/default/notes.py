"""What the `default` model says of itself. It is stored in its file, and reports print it."""

LABEL = "Default (aligned notes, set against chance)"
REFERENCE = "{songs} songs from POP909, OpenEWLD and OpenScore Lieder"
METHOD = (
    "The model follows the top line of every part, and the lowest line of a part with chords. It "
    "aligns each line of one song with each line of the other, note by note, in all twelve keys "
    "and at equal, half and double note values. Where the metres differ, it also fits bar to bar.",
    "Each alignment gathers evidence from its notes' pitches and timing. Agreement counts for "
    "more where the notes are unusual, and for less where they repeat what was just heard or lie "
    "in an accompaniment. Evidence is added where the same pitch sounds at the same moment, and "
    "where the two lines use the same small figures and rhythms around the alignment. Four "
    "networks, one for each feature of Saner and Chen (2025), vote on the eight bars around the "
    "alignment.",
    "The evidence is set against that of unrelated pairs of songs of the same size, which the "
    "model did not learn from. A pair's score is that of its best match. A match of fewer than "
    "six notes of the same pitch, or one made of scales, repeated notes or broken chords in a "
    "plain rhythm is marked commonplace and is kept below the threshold. The model learnt from "
    "generated variations of pop songs, lead sheets and art songs, and from no real dispute. It "
    "does not consider lyrics, sound or drums.",
)
CHOICES = (
    "The folded fifths are compared in the key of the match, by Manhattan distance.",
    "A bar in which a feature has nothing to count is blank, and gives no vote.",
)
# Measured by `benchmarks.accuracy --split held-out`, on the model that seed 0 builds.
ERROR_RATES = (
    "On songs that guided nothing in its design, at its threshold, it flagged 40 of 4,950 pairs "
    "of unrelated whole pop songs (0.8%; 95% interval 0.4% to 1.3%) and 8 of 2,000 pairs of "
    "uncurated MIDI files (0.4%). On melodies from 19 real disputes it flagged 11 of the 19 true "
    "pairs (58%; 36% to 79%) and 2 of 342 unrelated pairs (0.6%; up to 2.5%). With those melodies "
    "set inside whole songs it found 26% (12% to 49%), so the lack of a match does not show that "
    "two songs have nothing in common."
)
