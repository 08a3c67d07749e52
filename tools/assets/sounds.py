"""Makes std's sounds and music, and prints their levels: python3 tools/assets/sounds.py (needs numpy and soundfile).

It reads each file back, and fails if one clips, is off centre, or clicks at an end or where it loops.
"""

import io
from pathlib import Path

import numpy as np
import soundfile
from music import SONGS, lead, pad
from synth import RATE, Signal, add, band, bell, decay, gate, glide, hertz, noise, phase, saw, swept_noise, times

ASSETS = Path(__file__).resolve().parents[2] / "scripts/std/assets"
PEAK = 0.85
MUSIC_LEVEL = -21  # dB RMS: under the effects


def thump(t: Signal, start: float, end: float, seconds: float) -> Signal:
    return np.sin(phase(glide(t, start, end, seconds / 2))) * decay(t, seconds)


def ring(t: Signal, frequency: float, seconds: float) -> Signal:
    """Struck metal: the modes of a free bar."""
    modes = enumerate((1, 2.76, 5.4), 1)
    return sum(np.sin(2 * np.pi * frequency * mode * t) * decay(t, seconds / n, 0.001) / n for n, mode in modes)


def bells(seconds: float, notes: str, step: float) -> Signal:
    track = np.zeros_like(times(seconds))
    for index, note in enumerate(notes.split()):
        add(track, index * step, bell(hertz(note), seconds - index * step))
    return track


def explosion() -> Signal:
    t = times(1.5)
    roar = swept_noise(glide(t, 1800, 110, 0.22), 10, 1.6) * decay(t, 0.34) * (1 + noise(t, 5, 30, 11))
    return np.tanh(3 * roar + 1.1 * thump(t, 130, 38, 0.22) + noise(t, 1000, 7000, 12) * decay(t, 0.03))


def shot() -> Signal:
    t = times(0.2)
    zap = saw(glide(t, 1100, 160, 0.04), 2500, 2) * decay(t, 0.045)
    return zap + 1.2 * noise(t, 800, 5000, 20) * decay(t, 0.014) + 0.6 * thump(t, 220, 80, 0.04)


def laser() -> Signal:
    t = times(0.32)
    angle = phase(glide(t, 2400, 260, 0.09))
    return np.sin(angle + 1.4 * np.exp(-t * 12) * np.sin(angle * 0.505)) * decay(t, 0.08)


def rocket() -> Signal:
    t = times(0.7)
    return 2 * swept_noise(glide(t, 2600, 450, 0.25), 30, 1.2) * decay(t, 0.17, 0.025) + thump(t, 190, 55, 0.07)


def hit() -> Signal:
    t = times(0.18)
    return np.tanh(thump(t, 420, 120, 0.04) + 2 * noise(t, 600, 4000, 40) * decay(t, 0.02) + 0.3 * ring(t, 740, 0.04))


def pickup() -> Signal:
    return bells(0.55, "E5 A5 E6", 0.055)


def jump() -> Signal:
    t = times(0.2)
    return saw(glide(t, 150, 480, 0.09), 700) * decay(t, 0.06, 0.01) + noise(t, 500, 2000, 50) * decay(t, 0.04, 0.01)


def land() -> Signal:
    t = times(0.2)
    return thump(t, 170, 60, 0.045) + 1.3 * noise(t, 200, 1400, 60) * decay(t, 0.03)


def splash() -> Signal:
    t, random = times(0.8), np.random.default_rng(70)
    track = 2 * swept_noise(glide(t, 900, 3800, 0.2), 71, 1.2) * decay(t, 0.15, 0.015) + 0.5 * thump(t, 240, 90, 0.05)
    for start, pitch in zip(random.uniform(0.05, 0.6, 18), random.uniform(450, 1500, 18)):
        drop = times(0.09)  # a bubble rises in pitch as it nears the surface
        add(track, start, np.sin(phase(pitch * (1 + 9 * drop))) * decay(drop, 0.016) * 0.4 * (0.8 - start))
    return track


def checkpoint() -> Signal:
    return bells(1, "G4 D5 G5 B5", 0.09)


def warp() -> Signal:
    t = times(0.9)
    pitch = glide(t, 110, 1500, 0.35)
    shimmer = sum(np.sin(phase(pitch * ratio)) for ratio in (1, 1.01, 1.5)) * (1 + 0.5 * np.sin(phase(10 + 25 * t)))
    return (shimmer / 4 + swept_noise(pitch * 3, 80)) * gate(t, 0.12, 0.7)


def crash() -> Signal:
    t, random = times(1), np.random.default_rng(90)
    track = 3 * noise(t, 150, 3500, 91) * decay(t, 0.11) + thump(t, 150, 45, 0.1) + 0.5 * ring(t, 210, 0.2)
    for start, pitch in zip(random.uniform(0.02, 0.6, 12), random.uniform(350, 1500, 12)):
        add(track, start, ring(times(0.35), pitch, 0.05) * 0.5 * (0.7 - start))
    return np.tanh(track)


def hook() -> Signal:
    t = times(0.4)
    track = swept_noise(glide(t, 700, 4000, 0.06), 100) * decay(t, 0.05, 0.02) * 2
    add(track, 0.08, 0.7 * ring(times(0.32), 880, 0.06) + 0.6 * thump(times(0.32), 300, 130, 0.04))
    return track


def click() -> Signal:
    t = times(0.07)
    return thump(t, 1300, 880, 0.014)


def win() -> Signal:
    track = 0.5 * bells(1.8, "G4 C5 E5 G5 C6", 0.11)
    for index, note in enumerate(("G4", "C5", "E5", "G5")):
        add(track, index * 0.11, 0.4 * lead(hertz(note), 0.08))
    for note in ("C4", "G4", "E5", "C6"):
        add(track, 0.44, 0.35 * lead(hertz(note), 1.28) * decay(times(1.34), 0.45))
    return track


def lose() -> Signal:
    track = np.zeros_like(times(1.8))
    for index, note in enumerate(("G4", "Eb4", "D4")):
        add(track, index * 0.22, 0.5 * lead(hertz(note), 0.17))
    add(track, 0.66, 0.6 * lead(hertz("C4"), 1) * decay(times(1.06), 0.4))
    for note in ("C3", "Eb3", "G3"):
        add(track, 0.5, 0.35 * pad(hertz(note), 1))
    return track


def thruster() -> Signal:
    t = times(1.5)
    roar = noise(t, 50, 380, 110) * (1 + 0.5 * noise(t, 8, 40, 111))
    return roar + 0.22 * noise(t, 700, 2800, 112) + 0.1 * np.sin(2 * np.pi * 84 * t)


def wind() -> Signal:
    t = times(4)
    gust = 0.6 * np.sin(2 * np.pi * t / 4) + 0.4 * np.sin(2 * np.pi * 3 * t / 4 + 1)
    return swept_noise(520 * 2 ** (0.6 * gust), 120, 0.6) * (1 + 0.25 * gust) + 0.4 * noise(t, 60, 200, 121)


# With the dB RMS of their loudest tenth of a second. What is heard often is quiet.
EFFECTS = {
    explosion: -9, crash: -11, rocket: -15, warp: -15, win: -14, lose: -15, checkpoint: -15, pickup: -16, splash: -17,
    hit: -17, hook: -18, shot: -20, laser: -20, land: -20, jump: -22, click: -24,
}  # fmt: skip
LOOPS = {thruster: -17, wind: -19}


def decibels(signal: Signal) -> float:
    return float(10 * np.log10(np.mean(signal**2)))


def loudest(signal: Signal, rate: int) -> float:
    width = min(rate // 10, len(signal))
    return max(decibels(signal[start : start + width]) for start in range(0, len(signal) - width + 1, width // 4))


def write_effect(name: str, signal: Signal, level: float, loops: bool) -> None:
    """In mono at half the rate, to be small."""
    signal = band(signal if loops else np.pad(signal, (0, RATE // 2)), 25, 9000)[: len(signal) // 2 * 2]
    if not loops:
        signal *= gate(np.arange(len(signal)) / RATE, 0.002, len(signal) / RATE / 4)
    signal = np.fft.irfft(np.fft.rfft(signal)[: len(signal) // 4 + 1], len(signal) // 2)
    signal *= min(10 ** ((level - loudest(signal, RATE // 2)) / 20), PEAK / np.abs(signal).max())
    path = ASSETS / f"sounds/{name}.wav"
    soundfile.write(path, signal, RATE // 2, subtype="PCM_16")
    check(path, loops)


def with_fixed_serial(ogg: bytes) -> bytes:
    """The encoder numbers its stream at random, which would change the file at each run."""
    pages, start = bytearray(ogg), 0
    while start < len(pages):
        body = start + 27 + pages[start + 26]
        end, crc = body + sum(pages[start + 27 : body]), 0
        pages[start + 14 : start + 18] = pages[start + 22 : start + 26] = bytes(4)
        for byte in pages[start:end]:
            crc ^= byte << 24
            for _ in range(8):
                crc = crc << 1 ^ (0x104C11DB7 if crc >> 31 else 0)
        pages[start + 22 : start + 26], start = crc.to_bytes(4, "little"), end
    return bytes(pages)


def write_song(name: str, signal: Signal) -> None:
    signal = signal * 10 ** ((MUSIC_LEVEL - decibels(signal)) / 20)
    ogg = io.BytesIO()
    with soundfile.SoundFile(ogg, "w", RATE, 2, "VORBIS", format="OGG", compression_level=0.75) as file:
        for block in np.array_split(signal, 100):  # libsndfile overflows its stack on a long one
            file.write(block)
    path = ASSETS / f"music/{name}.ogg"
    path.write_bytes(with_fixed_serial(ogg.getvalue()))
    check(path, loops=True)


def check(path: Path, loops: bool) -> None:
    signal, rate = soundfile.read(path, always_2d=True)
    peak, joint = np.abs(signal).max(), np.abs(signal[0] - signal[-1]).max()
    # The step from the last sample to the first must be like those in the hundredth of a second on either side.
    usual = max(np.abs(np.diff(part, axis=0)).max() for part in (signal[: rate // 100], signal[-rate // 100 :]))
    print(
        f"{path.name:15} {len(signal) / rate:5.2f} s {path.stat().st_size // 1000:4} kB  peak {peak:.2f}",
        f" loudest {loudest(signal, rate):5.1f} dB",
        f" joint {joint:.4f} among steps of {usual:.4f}" if loops else "",
    )
    assert peak < 0.95 and abs(signal.mean()) < 0.005, "it clips, or is off centre"
    assert joint <= usual if loops else np.abs(signal[[0, -1]]).max() < 0.005, "it clicks"


if __name__ == "__main__":
    for folder in ("sounds", "music"):
        (ASSETS / folder).mkdir(parents=True, exist_ok=True)
    for make, level in (EFFECTS | LOOPS).items():
        write_effect(make.__name__, make(), level, make in LOOPS)
    for make in SONGS:
        write_song(make.__name__, make())
