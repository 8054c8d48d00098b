"""Tables for a paper. The output is ASCII, and needs no package but booktabs."""

import re
import unicodedata

from opcount.report.layout import GAP, Layout, lay_out
from opcount.report.model import Math, Report

_LONG_TEXT = 45
_FIGURE = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:e(-?\d+))?( .*|%)?")
_MICROSECONDS = re.compile(r"(?<=\()us(?=\)$)|(?<=^ )us$")

_LOWER_GREEK = (
    r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho "
    r"\varsigma \sigma \tau \upsilon \varphi \chi \psi \omega"
)
_UPPER_GREEK = (
    r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma T \Upsilon \Phi X \Psi \Omega"
)
_MATH = {
    **dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", _LOWER_GREEK.split(), strict=True)),
    **dict(zip("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", _UPPER_GREEK.split(), strict=True)),
    **{"×": r"\times", "·": r"\cdot", "−": "-", "±": r"\pm", "≤": r"\le", "≥": r"\ge", "≈": r"\approx"},
    **{"→": r"\to", "ℓ": r"\ell"},
}
_CHARACTERS = {
    **{character: f"${command}$" for character, command in _MATH.items()},
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # In braces, these neither join a ligature nor become an argument of the `\\` before them.
    **{character: f"{{{character}}}" for character in "[]*`"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}"},
    **{"–": r"\textendash{}", "—": r"\textemdash{}", "‘": "{`}", "’": "'", "“": "{``}", "”": "''"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def render(report: Report) -> str:
    return "% Needs \\usepackage{booktabs}\n" + "\n".join(_table(lay_out(table)) for table in report.tables)


def escaped(text: str) -> str:
    """LaTeX that prints the text. A character that the standard fonts lack shows as its code point."""
    if isinstance(text, Math):
        return text.latex
    return re.sub("-(?=-)", "-{}", "".join(map(_character, unicodedata.normalize("NFC", text))))


def math_letter(name: str) -> str:
    """The command for a Greek letter or a sign, given as itself or by its name; else nothing."""
    command = _MATH.get(name, f"\\{name}")
    return f"{command} " if command in _MATH.values() else ""


def _character(character: str) -> str:
    if character in _CHARACTERS or character.isascii():
        return _CHARACTERS.get(character, character)
    parts = unicodedata.normalize("NFKD", character)
    if len(parts) == 2 and parts[0].isascii() and parts[0].isalpha() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if parts != character and all(part in _CHARACTERS or part.isascii() for part in parts):
        plain = "".join(map(_character, parts))
        kind = unicodedata.decomposition(character).partition(" ")[0]
        return {"<super>": f"\\textsuperscript{{{plain}}}", "<sub>": f"\\textsubscript{{{plain}}}"}.get(
            kind, plain
        )
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _table(layout: Layout) -> str:
    lines = [r"\begin{table}[htbp]", r"\centering"]
    if layout.title:
        lines.append(f"\\caption{{{_labelled(layout.title)}}}")
    lines += [f"\\begin{{tabular}}{{{_alignment(layout)}}}", r"\toprule"]
    lines += [" & ".join(map(_labelled, layout.headings)) + r" \\", r"\midrule"]
    for row, marks in zip(layout.rows, layout.marks, strict=True):
        cells = [
            _figure(c) if numeric else escaped(c) for c, numeric in zip(row, layout.numeric, strict=True)
        ]
        if marks:
            cells[-1] += f"\\rlap{{\\textsuperscript{{\\,{','.join(map(_mark, marks))}}}}}"
        lines.append(" & ".join(cells) + r" \\")
    lines += [r"\bottomrule", r"\end{tabular}"]
    notes = [
        f"\\textsuperscript{{{_mark(n)}}}\\,{escaped(note)}" for n, note in enumerate(layout.footnotes, 1)
    ]
    notes += map(escaped, layout.notes)
    if notes:
        lines += [r"\par\smallskip", r"\begin{minipage}{\linewidth}\footnotesize\raggedright"]
        lines += [*(f"{note}\\par" for note in notes), r"\end{minipage}"]
    return "\n".join([*lines, r"\end{table}"]) + "\n"


def _alignment(layout: Layout) -> str:
    long = [any(len(row[i]) > _LONG_TEXT for row in layout.rows) for i in range(len(layout.headings))]
    paragraph = f"p{{{0.6 / max(1, sum(long)):.2f}\\linewidth}}"
    return "".join(
        paragraph if wide else "r" if right else "l" for wide, right in zip(long, layout.numeric, strict=True)
    )


def _mark(number: int) -> str:
    """Footnotes are lettered, since a raised digit beside a figure reads as a power."""
    rest, letter = divmod(number - 1, 26)
    return (_mark(rest) if rest else "") + chr(ord("a") + letter)


def _labelled(text: str) -> str:
    return escaped(_MICROSECONDS.sub("μs", text))


def _figure(text: str) -> str:
    match = _FIGURE.fullmatch(text)
    if not match:
        return "--" if text == GAP else escaped(text)
    digits, exponent, unit = match.groups("")
    if exponent:
        digits += f"\\times 10^{{{exponent}}}"
    return (f"${digits}$" if exponent or digits[0] in "+-" else digits) + _labelled(unit)
