"""The three loops of std:music. Each is mixed on a circle, so its echoes and its last notes run on into its start."""

from collections.abc import Callable

import numpy as np
from synth import RATE, Signal, add, bell, decay, gate, glide, hertz, noise, phase, reverb, saw, times

# Given a frequency and a length.
Voice = Callable[[float, float], Signal]


def pad(frequency: float, seconds: float) -> Signal:
    t = times(seconds * 1.3)
    cutoff = 600 + 700 * np.sin(np.pi * t / t[-1])
    voices = sum(saw(np.full_like(t, frequency * detune), cutoff) for detune in (0.9965, 1, 1.004))
    return voices / 3 * gate(t, seconds * 0.3, seconds * 0.4)


def pluck(frequency: float, _seconds: float) -> Signal:
    t = times(0.45)
    return saw(np.full_like(t, frequency), glide(t, 5000, 500, 0.09), 2) * decay(t, 0.11) * gate(t, 0.001, 0.05)


def bass(frequency: float, seconds: float) -> Signal:
    t = times(seconds * 0.9)
    return saw(np.full_like(t, frequency), glide(t, 1400, 300, 0.08)) * gate(t, 0.005, 0.03)


def hum(frequency: float, seconds: float) -> Signal:
    t = times(seconds * 1.1)
    return saw(np.full_like(t, frequency), 160) * gate(t, seconds * 0.15, seconds * 0.25)


def lead(frequency: float, seconds: float) -> Signal:
    t = times(seconds + 0.06)
    pitch = frequency * (1 + 0.005 * np.minimum(t * 2, 1) * np.sin(2 * np.pi * 5.5 * t))
    return (saw(pitch, 2200, 2) + 0.4 * saw(pitch * 1.003, 1600)) * decay(t, 2.5) * gate(t, 0.02, 0.1)


def chime(frequency: float, _seconds: float) -> Signal:
    return bell(frequency, 3)


def kick() -> Signal:
    t = times(0.3)
    return np.sin(phase(glide(t, 170, 48, 0.03))) * decay(t, 0.09) * gate(t, 0.001, 0.05)


def snare() -> Signal:
    t = times(0.25)
    body = np.sin(phase(glide(t, 260, 175, 0.02))) * decay(t, 0.035)
    return (0.6 * body + 1.4 * noise(t, 900, 7000, 1) * decay(t, 0.055)) * gate(t, 0.001, 0.05)


def hat() -> Signal:
    t = times(0.1)
    return noise(t, 7000, 12000, 2) * decay(t, 0.018, 0.001) * gate(t, 0.001, 0.03)


class Song:
    """Bars of four beats, in stereo. Places and lengths are in beats."""

    def __init__(self, tempo: float, bars: int) -> None:
        self.beat = 60 / tempo
        self.dry, self.wet = np.zeros((2, 2, len(times(bars * 4 * self.beat))))

    def hit(self, at: float, signal: Signal, pan: float = 0, space: float = 0) -> None:
        """`pan` is from -1 at the left to 1; `space` is how much goes to the echo and the reverb."""
        for side, gain in enumerate((np.sqrt((1 - pan) / 2), np.sqrt((1 + pan) / 2))):
            add(self.dry[side], at * self.beat, signal * gain)
            add(self.wet[side], at * self.beat, signal * gain * space)

    def play(self, voice: Voice, at: float, notes: str, step: float, level: float, space: float = 0) -> None:
        """A word to each step: a note, "-" to hold the last one, or "." for a rest."""
        words = notes.replace("|", " ").split()
        for index, word in enumerate(words):
            if word not in "-.":
                held = next((n for n, later in enumerate([*words[index + 1 :], "."]) if later != "-"))
                signal = voice(hertz(word), (held + 1) * step * self.beat)
                self.hit(at + index * step, signal * level, 0.5 * space * np.sin(index * 2.4), space)

    def chord(self, at: float, notes: list[str], beats: float, level: float) -> None:
        for index, note in enumerate(notes):
            self.hit(at, pad(hertz(note), beats * self.beat) * level, 0.6 * (-1) ** index, 0.6)

    def drum(self, at: float, signal: Signal, pattern: str, pan: float = 0, space: float = 0) -> None:
        """A character to each sixteenth: its loudness from 1 to 9, or "."."""
        for index, mark in enumerate(pattern):
            if mark != ".":
                self.hit(at + index / 4, signal * int(mark) / 9, pan, space)

    def mix(self, room: float) -> Signal:
        """A row for each sample. The echo is a dotted eighth, from side to side."""
        delay = round(0.75 * self.beat * RATE)
        echo = sum(0.4**n * np.roll(self.wet[:: (-1) ** n], n * delay, axis=1) for n in range(1, 5))
        hall = np.array([reverb(side, room, seed) for seed, side in enumerate(self.wet + echo)])
        return (self.dry + echo + hall).T


def drift() -> Signal:
    """Calm, for titles and for space: D major, with no drums."""
    song = Song(tempo=60, bars=8)
    chords = ["D2 A3 C#4 E4 F#4", "B1 A3 B3 D4 F#4", "G1 G3 B3 D4 F#4", "A1 A3 B3 C#4 E4"]
    ripples = ["D4 A4 E5 F#4 A4 C#5 E5 A4", "B3 F#4 D5 F#4 A4 B4 D5 F#4", "G3 D4 B4 F#4 A4 B4 D5 F#4", "A3 E4 B4 E4 A4 C#5 E5 B4"]
    for index, (chord, ripple) in enumerate(zip(chords, ripples)):
        root, *notes = chord.split()
        song.chord(index * 8 - 1, notes, 8, 0.2)
        song.play(hum, index * 8, root, 8, 0.16)
        song.play(pluck, index * 8, f"{ripple} {ripple}", 0.5, 0.09, space=1)
    tune = "F#5 . A5 . E5 . . . | D5 . F#5 . B4 . . C#5 | D5 . B5 . A5 . F#5 . | E5 . . D5 C#5 . E5 ."
    song.play(chime, 0, tune, 1, 0.2, space=1)
    return song.mix(room=5)


def pulse() -> Signal:
    """Driving, for a fight or a race: A minor. The tune comes in halfway."""
    song = Song(tempo=128, bars=16)
    minor, sixth, third = "A1 A2 A3 C4 E4 A4", "F1 F2 A3 C4 F4 A4", "C2 C3 G3 C4 E4 G4"
    seventh, fourth, fifth = "G1 G2 G3 B3 D4 G4", "D2 D3 A3 D4 F4 A4", "E2 E3 G#3 B3 E4 G#4"
    for bar, chord in enumerate([minor, sixth, third, seventh, minor, sixth, fourth, fifth] * 2):
        low, high, *notes = chord.split()
        at, is_turn = bar * 4, bar % 8 == 7
        song.chord(at - 0.25, notes[:3], 4, 0.13)
        song.play(bass, at, f". {low} {high} {low} " * 4, 0.25, 0.3)
        song.play(pluck, at, " ".join(notes[int(n)] for n in "0123213201232312"), 0.25, 0.17, space=0.6)
        song.drum(at, kick() * 0.6, "9...9...9...9...")
        song.drum(at, snare() * 0.34, "....9...4.569789" if is_turn else "....9.......9...", space=0.2)
        song.drum(at, hat() * 0.3, "3.933.933.933.95", pan=0.3)
    tune = """E5 - - A5 - - E5 D5 | C5 - - - A4 - C5 D5 | E5 - - G5 - - E5 C5 | D5 - - - - - B4 . |
              E5 - - A5 - - B5 C6 | A5 - - - F5 - A5 G5 | F5 - - E5 - - D5 - | E5 - - - G#4 - B4 -"""
    song.play(lead, 32, tune, 0.5, 0.15, space=0.7)
    return song.mix(room=1.8)


def voyage() -> Signal:
    """Bright and open, for exploring: G major. Bells have the tune, and then the lead joins them."""
    song = Song(tempo=108, bars=16)
    tonic, fifth, sixth, fourth = "G2 G3 B3 D4 G4", "D2 F#3 A3 D4 F#4", "E2 G3 B3 E4 G4", "C2 G3 C4 E4 G4"
    for bar, chord in enumerate([tonic, fifth, sixth, fourth, tonic, fifth, fourth, fifth] * 2):
        root, *notes = chord.split()
        at = bar * 4
        song.chord(at - 0.25, notes[:3], 4, 0.17)
        song.play(bass, at, f"{root} - - {root} - - {root} -", 0.5, 0.2)
        song.play(pluck, at, " ".join(notes[int(n)] for n in "02132312"), 0.5, 0.17, space=0.8)
        song.drum(at, kick() * 0.45, "9.....7.9......." if bar >= 8 else "8.......6.......")
        song.drum(at, hat() * 0.22, "5.9.5.935.9.5.93", pan=-0.3)
        if bar >= 8:
            song.drum(at, snare() * 0.22, "....9.......9..3", space=0.4)
    call = "D5 - - G4 B4 - D5 - | A4 - - - - - F#4 A4 | B4 - - E5 G5 - F#5 E5 | E5 - - - - - C5 E5 |"
    answer = "D5 - - G4 B4 - D5 - | F#5 - - - D5 - A4 - | E5 - - D5 C5 - B4 C5 | A4 - - - - - . ."
    climax = "G5 - - D5 G5 - B5 - | A5 - - - F#5 - D5 - | E5 - - G5 E5 - C5 E5 | D5 - - - - - . ."
    song.play(chime, 0, call + answer + call + climax, 0.5, 0.17, space=0.8)
    song.play(lead, 32, call + climax, 0.5, 0.11, space=0.7)
    return song.mix(room=2.8)


SONGS = [drift, pulse, voyage]
