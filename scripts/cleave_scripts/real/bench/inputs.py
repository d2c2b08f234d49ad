"""The files that the workloads read. Each is made from a fixed seed, to resemble real data."""

import math
import struct
from array import array
from collections.abc import Callable
from pathlib import Path
from random import Random

WIDTH, HEIGHT = 1200, 800  # Of the pictures.


def music(random: Random) -> bytes:
    """Four seconds of plucked notes and drum beats: 16-bit stereo at 48 kHz."""
    rate, beat = 48000, 12000
    mix = [random.gauss(0, 20) for _ in range(2 * 4 * rate)]
    for start in range(0, 4 * rate, beat):
        pitch = 2 * math.pi / rate * 110 * 2 ** (random.randrange(36) / 12)
        pan = random.uniform(0.2, 0.8)
        for t in range(min(3 * beat, 4 * rate - start)):
            note = sum(math.sin(k * pitch * t) / k for k in (1, 2, 3, 5, 8))
            value = 6000 * note * math.exp(-t / 8000) + random.gauss(0, 2500) * math.exp(-t / 500)
            mix[2 * (start + t)] += pan * value
            mix[2 * (start + t) + 1] += (1 - pan) * value
    return array("h", (round(value) for value in mix)).tobytes()


def speech(random: Random) -> bytes:
    """Six seconds of vowels, hisses and pauses through three formants: 16-bit mono at 16 kHz."""
    rate, syllable = 16000, 2400
    samples: list[float] = []
    for _ in range(6 * rate // syllable):
        period = random.randrange(70, 150)
        voice, hiss = random.choice([(1, 0.01), (1, 0.01), (1, 0.03), (0, 0.1), (0, 0.001)])
        sound = [voice * (t % period == 0) + random.gauss(0, hiss) for t in range(syllable)]
        for low, high in ((300, 800), (900, 2200), (2400, 3200)):
            pole = 2 * 0.96 * math.cos(2 * math.pi * random.uniform(low, high) / rate)
            for t in range(2, syllable):
                sound[t] += pole * sound[t - 1] - 0.96**2 * sound[t - 2]
        samples += (value * math.sin(math.pi * t / syllable) for t, value in enumerate(sound))
    scale = 20000 / max(abs(value) for value in samples)
    return array("h", (round(value * scale) for value in samples)).tobytes()


def picture(random: Random) -> bytes:
    """Overlapping shaded discs, with grain: rows of RGB bytes."""
    pixels = bytearray([128] * 3 * WIDTH * HEIGHT)
    grain = bytes(random.randrange(9) for _ in range(6 * WIDTH))
    for radius in range(500, 4, -4):
        x, y = random.randrange(WIDTH), random.randrange(HEIGHT)
        colour = [random.randrange(20, 190) for _ in range(3)]
        for row in range(max(y - radius, 0), min(y + radius, HEIGHT)):
            half = math.isqrt(radius**2 - (row - y) ** 2)
            left, right = max(x - half, 0), min(x + half, WIDTH)
            shaded = bytes(each + 25 * (row - y + radius) // radius for each in colour)
            pixels[3 * (row * WIDTH + left) : 3 * (row * WIDTH + right)] = shaded * (right - left)
    for start in range(0, len(pixels), 3 * WIDTH):
        row_grain = grain[random.randrange(3 * WIDTH) :]
        span = slice(start, start + 3 * WIDTH)
        pixels[span] = bytes(a + b for a, b in zip(pixels[span], row_grain, strict=False))
    return bytes(pixels)


def raw_picture(random: Random) -> bytes:
    """The picture as a camera's sensor sees it through an RGGB filter: an uncompressed DNG."""
    pixels = picture(random)
    sensor = array("H")
    for y in range(HEIGHT):
        sensor.extend(pixels[3 * (y * WIDTH + x) + x % 2 + y % 2] ** 2 for x in range(WIDTH))
    byte, text, short, long = 1, 2, 3, 4
    # Each field of the TIFF directory fits its four bytes: the type, the count and the value.
    fields = {
        256: (long, 1, WIDTH),
        257: (long, 1, HEIGHT),
        258: (short, 1, 16),  # Bits in a sample.
        259: (short, 1, 1),  # No compression.
        262: (short, 1, 32803),  # A colour filter array.
        271: (text, 4, int.from_bytes(b"Any", "little")),  # The camera's make.
        273: (long, 1, 8),  # Where the samples start.
        277: (short, 1, 1),  # Samples in a pixel.
        33421: (short, 2, 0x00020002),  # The filter's period.
        33422: (byte, 4, 0x02010100),  # Its colours.
        50706: (byte, 4, 0x0101),  # The version of DNG.
    }
    header = struct.pack("<2sHI", b"II", 42, 8 + 2 * len(sensor))
    entries = b"".join(struct.pack("<HHII", tag, *field) for tag, field in fields.items())
    return header + sensor.tobytes() + struct.pack("<H", len(fields)) + entries + bytes(4)


def alignment(random: Random, letters: str, count: int, length: int) -> bytes:
    """Sequences that descend from one by substitutions and deletions, as aligned FASTA."""
    family = [random.choices(letters, k=length)]
    rates = [random.expovariate(12) for _ in range(length)]
    while len(family) < count:
        parent = random.choice(family)
        child = [
            random.choice(letters) if letter != "-" and random.random() < rate else letter
            for letter, rate in zip(parent, rates, strict=True)
        ]
        gap = random.randrange(length - 3)
        child[gap : gap + 3] = "---"
        family.append(child)
    return "".join(f">s{n}\n{''.join(each)}\n" for n, each in enumerate(family)).encode()


def examples(random: Random) -> bytes:
    """Two overlapping classes with 40 features, in LIBSVM's format."""
    lines = []
    for _ in range(2500):
        label = random.choice((-1, 1))
        features = (f"{n}:{random.gauss(label / 20, 0.4):.3f}" for n in range(1, 41))
        lines.append(f"{label} {' '.join(features)}\n")
    return "".join(lines).encode()


def antenna(elements: int, segments: int, ground: str, frequencies: int) -> bytes:
    """A Yagi for the two-metre band, and its radiation pattern: a deck of NEC-2 cards."""
    cards = ["CE"]
    for n in range(elements):
        x, y = 0.4 * n, 0.51 - 0.03 * min(n, 2) - 0.002 * n
        cards.append(f"GW {n + 1} {segments} {x:.2f} {-y:.3f} 1 {x:.2f} {y:.3f} 1 0.003")
    cards += [ground, f"EX 0 2 {segments // 2 + 1} 0 1", f"FR 0 {frequencies} 0 0 144 0.5"]
    return "\n".join([*cards, "RP 0 10 37 1000 0 0 10 10", "EN", ""]).encode()


FILES: dict[str, Callable[[Random], bytes]] = {
    "music": music,
    "speech": speech,
    "picture": picture,
    "picture.dng": raw_picture,
    "family.fasta": lambda random: alignment(random, "ACDEFGHIKLMNPQRSTVWY", 24, 300),
    "genes.fasta": lambda random: alignment(random, "ACGT", 28, 800),
    "examples": examples,
    "yagi.nec": lambda _: antenna(20, 41, "GE 0", 1),
    "ground.nec": lambda _: antenna(8, 21, "GE 1\nGN 2 0 0 0 13 0.005", 6),
}


def make_inputs(folder: Path) -> None:
    """Fill FOLDER, unless this very code has."""
    code, stamp = Path(__file__).read_bytes(), folder / "done"
    if stamp.exists() and stamp.read_bytes() == code:
        return
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in FILES.items():
        (folder / name).write_bytes(contents(Random(1)))
    stamp.write_bytes(code)
