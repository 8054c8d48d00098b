"""A backend that does no arithmetic: it reads a tape, and times it by a known law on an imagined machine."""

import math
import random
import struct
from collections import Counter

from opcount.base.ops import Term
from opcount.run.backends.protocol import Interval, Replay
from opcount.run.opcodes import BY_NAME, OPCODES

CLOCK = 600
PRODUCTS = {"GROUP1": 600, "GROUP2": 1800, "TARGET": 2500}


def powers(group, bits, n):
    """Shared doublings, and additions that thin out as the window grows."""
    return PRODUCTS[group] * bits * (0.25 + n / math.log2(16 * n) / 2) if n else 0


def law(term):
    group, verb = term.op.domain, term.op.verb
    match (group, verb, *term.sizes):
        case ("pairing", "batch", n):
            return 500_000 + 200_000 * n
        case ("pairing", "prepared", n, k):
            return 502_000 + 200_000 * (n - k) + 100_000 * k
        case (_, "batch", n, m):
            return powers(group, 255, n) + m * PRODUCTS[group]
        case (_, "bitexp", b, n, m):
            return powers(group, b, n) + m * PRODUCTS[group]
        case (_, "fixed", f, v, m):
            tabled = min(30 * f * PRODUCTS[group], powers(group, 255, f))
            return tabled + powers(group, 255, v) + (m + (v > 0)) * PRODUCTS[group]
        case (_, "secret", f, v, m):
            return (60 * f + 200 * bool(v) + 80 * v + m + bool(f and v)) * PRODUCTS[group]
        case (_, "ntt", n):
            return 40 + 16 * n * math.log2(n)
        case (_, _, n):
            return 2000 + 250 * n if verb == "normalize" else 20 + 0.7 * n
    dear = {"hash": 120, "table": 200, "prepare": 70, "decode": 90, "member": 60, "random": 100}
    return PRODUCTS[group] * dear.get(verb, 1) if group in PRODUCTS else 30


class SimulatedBackend:
    """With `slow`, the machine spends some stretches at that many times its usual time.

    In those stretches, all but the yardstick's products take `uneven` times as long again.
    `fetch` is what the player spends on each list of slots in an instruction.
    """

    unit = "ns"

    def __init__(self, scale=1, slow=1.0, often=0.3, jitter=0.0, lacks=(), fetch=0, uneven=1.0):
        self.operations = {name for name in OPCODES if not str(name).endswith(tuple(lacks))}
        self.timed = Counter()
        self.elapsed = 0
        self._scale, self._slow, self._often, self._jitter = scale, slow, often, jitter
        self._fetch, self._uneven = fetch, uneven
        self._random = random.Random(1)
        self._factor, self._left = 1, 0

    def describe(self):
        return {"library": "simulation", "platform": "imagined", "fixed_table_elements": 256}

    def replay(self, tape):
        assert tape.operations <= self.operations
        intervals = []
        self._play(_nest(_instructions(tape)), tape.labels, intervals)
        return Replay([], intervals)

    def _play(self, block, labels, intervals):
        for name, parameter, body in block:
            if name == "repeat":
                for _ in range(parameter if any(step[0] in ("start", "repeat") for step in body) else 0):
                    self._play(body, labels, intervals)
            elif name == "start":
                counts = _count(body)
                self.timed.update(counts.keys())
                work = sum(count * law(term) for term, count in counts.items()) * self._scale
                work += self._fetch * _lists(body)
                time = self._run(work)
                time *= self._uneven if self._factor > 1 and labels[parameter] != "yardstick" else 1
                intervals.append(Interval(labels[parameter], round(CLOCK + time), counts))

    def _run(self, work):
        """The speed changes only between parts, after about 20 of them."""
        if not self._left:
            self._factor = self._slow if self._random.random() < self._often else 1
            self._left = self._random.randrange(10, 30) * 2
        self._left -= 1
        self.elapsed += work
        return work * self._factor * (1 + self._jitter * self._random.uniform(-1, 1))


def _instructions(tape):
    data = bytes(tape)
    words = struct.unpack(f"<{len(data) // 4}I", data)
    at = 4 + words[2] + sum(1 + (len(name) + 3) // 4 for name in tape.names)
    names = tape.names
    while at < len(words):
        opcode, size, parameter, lists = words[at : at + 4]
        lengths, rest = [], at + 4
        for _ in range(lists):
            lengths.append(words[rest + 1])
            rest += 3 + 3 * words[rest + 2]
        yield names[opcode], parameter, lengths
        at += size


def _nest(instructions):
    block = []
    for name, parameter, lengths in instructions:
        if name in ("end", "stop"):
            break
        block.append((name, parameter, _nest(instructions) if name in ("repeat", "start") else lengths))
    return block


def _lists(block):
    return sum(times * _lists(body) if name == "repeat" else len(body) for name, times, body in block)


def _count(block):
    counts = Counter()
    for name, parameter, body in block:
        if name == "repeat":
            counts.update({term: count * parameter for term, count in _count(body).items()})
        elif name in BY_NAME and (opcode := OPCODES[BY_NAME[name]]).term:
            sizes = {o.length: n for o, n in zip((*opcode.results, *opcode.operands), body, strict=True)}
            sizes |= {"b": parameter, "length": sizes.get("n", parameter)}
            if "k" in sizes:
                sizes["n"] = sizes["k"] + sizes["v"]
            counts[Term(opcode.term, tuple(sizes[size] for size in opcode.term.row.sizes))] += 1
    return counts
