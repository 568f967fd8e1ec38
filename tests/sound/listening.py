"""Measurements of real samples."""

import numpy as np

RATE = 44_100


def between(samples, start, end):
    return samples[round(start * RATE) : round(end * RATE)].astype(float)


def spectrum(sound):
    """(MIDI pitch, power) of each bin. Stereo is mixed down."""
    mono = sound.sum(axis=1) if sound.ndim == 2 else sound
    power = np.abs(np.fft.rfft(mono * np.hanning(len(mono)), 2**16))[1:] ** 2
    return 69 + 12 * np.log2(np.fft.rfftfreq(2**16, 1 / RATE)[1:] / 440), power


def pitch_class(sound):
    pitches, power = spectrum(sound)
    return int(np.bincount(np.rint(pitches).astype(int) % 12, power).argmax())


def cents_off(sound, pitch):
    """Of the strongest partial within a semitone of `pitch` or of the octave above."""
    pitches, power = spectrum(sound)
    errors = (pitches - pitch + 6) % 12 - 6
    near = (np.abs(errors) < 1) & (pitches > pitch - 1) & (pitches < pitch + 13)
    return 100 * errors[near][power[near].argmax()]


def decibels(sound):
    return 20 * np.log10(np.sqrt(np.mean((sound / 32_768) ** 2)) + 1e-12)
