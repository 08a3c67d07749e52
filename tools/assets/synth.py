"""Oscillators, filters and envelopes for sounds.py and music.py. Times are in seconds, and frequencies in hertz."""

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]

RATE = 44100


def times(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE)) / RATE


def hertz(note: str) -> float:
    """Of a name such as "A4", "F#3" or "Bb2"."""
    step = "C.D.EF.G.A.B".index(note[0]) + note.count("#") - note.count("b")
    return 440 * 2 ** (int(note[-1]) - 4 + (step - 9) / 12)


def glide(t: Signal, start: float, end: float, seconds: float) -> Signal:
    """A frequency that goes two thirds of the way, by ear, in each `seconds`."""
    return end * (start / end) ** np.exp(-t / seconds)


def phase(frequency: Signal) -> Signal:
    return 2 * np.pi * np.cumsum(frequency) / RATE


def decay(t: Signal, seconds: float, attack: float = 0.002) -> Signal:
    return np.minimum(t / attack, 1) * np.exp(-t / seconds)


def gate(t: Signal, attack: float, release: float) -> Signal:
    """Rises from 0 at the start, and falls to 0 at the end, so that nothing clicks."""
    return np.sin(np.pi / 2 * np.minimum(t / attack, 1) * np.minimum((t[-1] - t) / release, 1)) ** 2


def saw(frequency: Signal, cutoff: Signal | float, stride: int = 1) -> Signal:
    """Through a low-pass, and built from sines so that it does not alias. A stride of 2 makes it a square."""
    angle = phase(frequency)
    harmonics = range(1, min(int(10000 / frequency.max()), 48) + 1, stride)
    return sum(np.sin(n * angle) / n / (1 + (n * frequency / cutoff) ** 3) for n in harmonics)


def bell(frequency: float, seconds: float) -> Signal:
    t = times(seconds)
    angle = 2 * np.pi * frequency * t
    tone = np.sin(angle + 1.1 * np.exp(-t * 9) * np.sin(2 * angle)) + 0.15 * np.exp(-t * 14) * np.sin(4.01 * angle)
    return tone * decay(t, seconds / 5, 0.003) * gate(t, 0.001, 0.03)


def band(signal: Signal, low: float, high: float) -> Signal:
    """Keeps from `low` to `high`. It takes the signal as a loop, so a loop stays seamless."""
    f = np.maximum(np.fft.rfftfreq(len(signal), 1 / RATE), 1e-9)
    return np.fft.irfft(np.fft.rfft(signal) / np.sqrt((1 + (low / f) ** 4) * (1 + (f / high) ** 4)), len(signal))


def noise(t: Signal, low: float, high: float, seed: int) -> Signal:
    """A seamless loop, with an RMS of 0.3."""
    signal = band(np.random.default_rng(seed).standard_normal(len(t)), low, high)
    return 0.3 * signal / signal.std()


def swept_noise(center: Signal, seed: int, octaves: float = 0.8) -> Signal:
    """Noise whose band follows `center`, by fading between fixed bands half an octave apart."""
    bands = 40 * 2 ** (np.arange(17) / 2)
    weights = [np.exp(-((np.log2(center / f) / octaves) ** 2)) for f in bands]
    layers = (weight * noise(center, f / 1.2, f * 1.2, seed + n) for n, (f, weight) in enumerate(zip(bands, weights)))
    return sum(layers) / np.sqrt(sum(weight**2 for weight in weights))


def add(track: Signal, start: float, signal: Signal) -> None:
    """What runs past the end of the track comes round to its start."""
    track[(round(start * RATE) + np.arange(len(signal))) % len(track)] += signal


def reverb(signal: Signal, seconds: float, seed: int) -> Signal:
    """Only the reflections, of a room in which a sound dies away in `seconds`. They wrap round as in `add`."""
    t = times(seconds)
    response = noise(t, 200, 4500, seed) * decay(t, seconds / 7, 0.03)
    response /= np.sqrt(np.sum(response**2) * 4)
    return np.fft.irfft(np.fft.rfft(signal) * np.fft.rfft(response, len(signal)), len(signal))
