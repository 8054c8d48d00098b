"""What formatted and rewritten programs look like."""

from dataclasses import replace
from fractions import Fraction

import pytest

from opcount.base.diagnostics import OpcountError, Source, Span
from opcount.language import layout
from opcount.language import syntax as s
from opcount.language.parser import parse
from opcount.language.printer import printed
from opcount.language.program import check

NOWHERE = Span(Source("made", ""), 1)


def formatted(text):
    return layout.formatted(Source("s", text))


def read(text):
    return parse(Source("s", text))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("", ""),
        ("\n\n  // alone  \n\n", "// alone\n"),
        ("fixed  integer < k+1 > x [ 2 ]=- -a ^ - b ++ ;", "fixed integer<k + 1> x[2] = - -a^-b++;\n"),
        ("const integer x=((0x1F))·y;", "const integer x = ((0x1F)) · y;\n"),
        ("f ( ) { }\n;g(){for(;;);}", "f() {}\n;\ng() { for (;;); }\n"),
        (
            "f(){if(a)-b;else if(c){d;e;}\nelse\n{\n\n}}",
            "f() {\n    if (a) -b;\n    else if (c) {\n        d;\n        e;\n    } else {\n    }\n}\n",
        ),
        (
            "f(){switch(a){case 1:b;default:{\nc;}}}",
            "f() {\n    switch (a) {\n        case 1:\n            b;\n"
            "        default: {\n            c;\n        }\n    }\n}\n",
        ),
        ("f(){g(\na,/* b */b\n);\n// end\n}", "f() {\n    g(\n        a, /* b */ b\n    );\n    // end\n}\n"),
        (
            "integer a; // 1\ninteger bcd; // 2\n\ninteger e; // 3",
            "integer a;    // 1\ninteger bcd;  // 2\n\ninteger e;  // 3\n",
        ),
    ],
)
def test_the_layout(written, expected):
    assert formatted(written) == expected


def test_a_long_line_is_wrapped_at_its_loosest_operator():
    product = " * ".join(f"e(a[{k}], b[{k}])" for k in range(9))
    assert formatted(f"f() {{ if (ok) return member(a) && {product} == 1 && b; }}").splitlines()[1:-1] == [
        "    if (ok)",
        "        return member(a)",
        "            && " + " * ".join(f"e(a[{k}], b[{k}])" for k in range(6)),
        "                * e(a[6], b[6]) * e(a[7], b[7]) * e(a[8], b[8]) == 1",
        "            && b;",
    ]


@pytest.mark.slow
def test_the_deepest_and_longest_statements_are_formatted():
    assert formatted("f() {" + "if (a) {" * 190 + "}" * 191).count("{") == 191
    assert max(map(len, formatted("f() { a" + " * g(b)" * 3000 + "; }").splitlines())) <= 110


def test_a_layout_that_lost_something_is_refused(monkeypatch):
    monkeypatch.setattr(layout, "laid_out", lambda source: "integer x;\n")
    for text in ("integer x; // note", "integer y;"):
        with pytest.raises(OpcountError, match="would not be the same program"):
            formatted(text)


SCHEME = """\
// The header.
integer unused;

// A section.

// About f.
f(const integer x) {
    // first
    a = (0x10) * b;  // stays
    // second
    c *= /* within */ d^0x10;  // changes
    inline "n = 1";
    dead = 1;  // goes
    for (i = 0; i < 3; ++i) g(i);  // loops
    // the end
}
"""


def test_a_rewrite_keeps_the_comments_and_spellings_of_what_survives():
    file = read(SCHEME)
    function = file.items[1]
    stays, changes, _, loop = function.body.statements
    power = changes.value.operands[1]
    hoisted = s.Assign(power.span, s.Name(NOWHERE, "t"), power.base)
    power.base = hoisted.target
    body = replace(function.body, statements=(stays, hoisted, changes, loop))
    assert printed(file._replace(items=[replace(function, body=body)])) == (
        SCHEME.replace("integer unused;\n", "")
        .replace("    // second\n", "    t = d;\n    // second\n    /* within */\n")
        .replace("/* within */ d^", "t^")
        .replace("    dead = 1;  // goes\n", "")
        .replace("  // changes", " " * 19 + "// changes")
    )


def test_an_else_is_kept_from_an_inner_if():
    file = read("f() { if (a) while (b) if (c) d; }")
    file.items[0].body.statements[0].otherwise = s.Name(NOWHERE, "e")
    assert " ".join(printed(file).split()) == "f() { if (a) { while (b) if (c) d; } else e; }"


def test_what_has_no_syntax_is_written_as_its_equivalent():
    a, third = s.Name(NOWHERE, "a"), s.Number(NOWHERE, Fraction(1, 3))
    loop = s.Loop(NOWHERE, None, s.Power(NOWHERE, s.Number(NOWHERE, -2), third), a, tests_first=False)
    text = printed(s.File([s.Function(NOWHERE, "f", None, (), s.Block(NOWHERE, (loop,)))], [], True, 0))
    assert " ".join(text.split()) == "f() { do { (-2)^(1 / 3); a; } while (1); }"


def test_the_checker_changes_nothing_that_is_printed():
    text = "param n = 1;\nfield f(group1 a[k]) { return random(field) * sum(i, n, i); }  // typed\n"
    program = check(Source("s", text))
    assert printed(s.File([*program.globals, *program.functions.values()], [], True, 0)) == text


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("a *= (0x10); // c", "a = a * 16;", True),
        ("if (a) { b; }", "if (a) b;", True),
        ("{ integer a; } a;", "integer a; a;", False),
        ("a * b * c;", "(a * b) * c;", False),
        ("a * b;", "a / b;", False),
        ("a++;", "++a;", False),
        ("g(a, h(b));", "g(a, h(), b);", False),
        ("if (a) b;", "if (a); else b;", False),
        ("while (a) b;", "do b; while (a);", False),
        ("fixed group1 a;", "group1 a;", False),
        ("integer<2> a;", "integer a[2];", False),
        ('inline "a";', 'inline "b";', False),
    ],
)
def test_trees_are_the_same_when_they_say_the_same(one, other, same):
    assert s.same(read(f"f() {{ {one}\n}}"), read(f"\nf() {{ {other} }}")) == same
