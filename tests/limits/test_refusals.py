"""Input past a limit is refused in words, within caps on memory and processor time."""

import itertools
import os
import subprocess

import pytest
from stated import LIMITS

CAPS = "ulimit -v 2000000; ulimit -t 20; ulimit -c 0"
FAULT, REFUSED, UNKNOWN = 1, 2, 3
MANY = 100_000


def run(*arguments, caps=CAPS, given=None):
    done = subprocess.run(
        ["sh", "-c", f'{caps}; exec "$0" "$@"', os.environ["EVERYSHAPE"], *arguments],
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    return done.returncode, done.stdout


@pytest.fixture
def check(tmp_path):
    def checked(name, content, *options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run("check", "-j1", "--no-z3", path, *options)

    return checked


def expect(outcome, status, words):
    assert outcome[0] == status and words in outcome[1], outcome[1][:2000]


def each(pattern, count):
    return "".join(pattern.format(i=i, next=i + 1) for i in range(count))


def cases(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)


@pytest.mark.parametrize("name", ["large.c", "large.te"])
def test_a_large_source(check, name):
    expect(check(name, " " * LIMITS["SOURCE_BYTES"] + ";"), REFUSED, "larger than 64 MiB")


# Formulas


@cases(
    {
        "brackets": ("(" * 5000 + "x" + ")" * 5000, "nested more than 1000 deep"),
        "signs": ("0 " + "- " * 5000 + "x", "nested more than 1000 deep"),
        "divisions": ("x" + " // y" * 5000, "nested more than 1000 deep"),
        "integer": ("2 ** 2 ** 40 > x", "more than 65536 bits"),
        "summands": ("(a + b + c + d + e + f) ** 40 > 0", "more than 4096 terms"),
        "degree": ("x ** 100000 > 0", "more than 256 factors"),
    }
)
def test_a_large_formula(case):
    expect(run("prove", case[0]), REFUSED, case[1])


def test_a_small_stack_lowers_the_limit_on_nesting():
    formula = "(" * 900 + "x == x" + ")" * 900
    assert run("prove", formula) == (0, "always\n")
    expect(run("prove", formula, caps="ulimit -s 512"), REFUSED, "for the stack of this thread")


# Loop IR


def loop_ir(body):
    return f"int n; float x[1];\n{{ {body} }}"


@cases(
    {
        "brackets": ("x[0] = " + "(" * MANY, REFUSED, "nests more than 1000 deep"),
        "sum": ("x[0] = 1.f" + " + 1.f" * MANY + ";", REFUSED, "nests more than 1000 deep"),
        "blocks": ("{" * MANY, REFUSED, "nests more than 1000 deep"),
        "branches": ("if (n) " * MANY + ";", REFUSED, "nests more than 1000 deep"),
        "shared": ("n = " + "RoundOff(n, " * 40 + "n" + ")" * 40 + ";", REFUSED, "1048576 parts"),
        "nodes": (("n=n" + "+n" * 500 + ";") * 4200, REFUSED, "more than 4194304 variables"),
        "rank": ("float t[1" + ", 1" * MANY + "];", FAULT, "more than 32 dimensions"),
        "lanes": ("x[Ramp(0, 0, 1025)] = 0.f;", FAULT, "1024"),
        "syntax errors": ("x[ = ;\n" * 10 * MANY, FAULT, "more than 1000 errors"),
        "type errors": ("x[0] = n;\n" * 2000, FAULT, "more than 1000 errors"),
    }
)
def test_large_loop_ir(check, case):
    expect(check("large.te", loop_ir(case[0])), *case[1:])


def test_loop_ir_at_the_limits(check):
    depth = LIMITS["NESTING"] - 5
    body = "if (n) " * depth + "x[0] = 1.f;" + "x[0] = 1.f" + " + 1.f" * depth + ";"
    expect(check("deep.te", loop_ir(body)), 0, "proved")


# C


def function(body, before=""):
    return f"{before}\nvoid f(int k, float x[1]) {{\n{body}\n}}\n"


DOUBLING = "#define M0(a) a\n" + each("#define M{next}(a) M{i}(a) M{i}(a)\n", 40)


@cases(
    {
        "operators": function("k = k" + " && k" * MANY + ";"),
        "commas": function("k = 1, " * MANY + "k = 1;"),
        "assignments": function("k = " * MANY + "1;"),
        "choices": function("k = " + "k ? 1 : " * MANY + "1;"),
        "signs": function("k = " + "- " * MANY + "1;"),
        "casts": function("k = " + "(int)" * MANY + "1;"),
        "sizes": function("k = " + "sizeof " * MANY + "1;"),
        "extents": function("int a" + "[1]" * MANY + ";"),
        "branches": function("if (k) k = 1; else " * MANY + ";"),
        "loops": function("for (;;) " * MANY + ";"),
        "labels": function(each("l{i}: ", MANY) + ";"),
        "condition": "#if " + "(" * MANY + "\n#endif\n",
        "typedefs": "typedef int t0;" + each("typedef t{i} t{next};", MANY),
        "structs": "struct s0 { int v; };" + each("struct s{next} {{ struct s{i} v; }};", MANY),
        "macro": function("k = M12(-) 1;", DOUBLING),
        "variadic macro": function(
            "k = V(0, -) 1;", DOUBLING + "#define V(a, ...) M12(__VA_ARGS__)"
        ),
    }
)
def test_c_that_would_overflow_the_parser(check, case):
    expect(check("deep.c", case), REFUSED, "nests too deep for the C parser")


def test_macros_that_expand_without_end(check):
    expect(check("long.c", function("M40(k++;)", DOUBLING)), REFUSED, "too many tokens")


@cases(
    {
        "table": function("", "const int t[] = {" + "-1, (2), " * 20_000 + "};"),
        "enum": function("", "enum {" + each("e{i} = {i},", 20_000) + "};"),
        "prose": function("", "#if 0\n#if 1\n#endif\nit's " + "(*" * 9000 + "\n#endif"),
        "open branches": each(
            "void g{i}(int k) {{\n#ifdef A\nif ((k\n#else\nif ((k\n#endif\n));\n}}\n", 400
        )
        + function(""),
        "casts": function("(void)sizeof(" + "(char)" * 300 + "1);"),
        "labels": function(each("l{i}: ", 3000) + ";"),
        "recursive macro": function("x[0] = k;", "#define k k\n#define x x"),
    }
)
def test_long_c_that_is_not_too_deep(check, case):
    expect(check("long.c", case, "--function", "f"), 0, "f: proved")


def test_a_header_that_overflows_the_parser_spoils_only_its_file(check, tmp_path):
    (tmp_path / "deep.h").write_text("int a = " + "(int)" * MANY + "1;")
    (tmp_path / "other.c").write_text(function("x[0] = 0;"))
    outcome = check("deep.c", '#include "deep.h"', tmp_path / "other.c")
    expect(outcome, REFUSED, "clang has crashed on")
    expect(outcome, REFUSED, "f: proved")
    expect(run("ir", tmp_path / "deep.c"), REFUSED, "clang has crashed on")


@cases(
    {
        "nesting": (function("if (k) " * 3000 + "x[0] = 0;"), "nests more than 300 deep"),
        "calls": (
            function(
                "g30(x);",
                "static void g0(float *x) { x[0] = 0; }"
                + each("static void g{next}(float *x) {{ g{i}(x); g{i}(x); }}", 30),
            ),
            "too large",
        ),
    }
)
def test_a_function_that_outgrows_a_limit_is_unknown(check, case):
    expect(check("large.c", case[0], "--function", "f"), UNKNOWN, case[1])


# Models, by the numbers of onnx.proto


def field(number, *parts):
    payload = b"".join(parts)
    header = bytearray()
    for value in (number << 3 | 2, len(payload)):
        while value > 127:
            header.append(value & 127 | 128)
            value >>= 7
        header.append(value)
    return bytes(header) + payload


def node(operator, source=b"x", target=b"y"):
    return field(1, source) + field(2, target) + field(4, operator)


def model(graph, functions=b"", rank=1):
    tensor = field(1, b"\x08\x01", field(2, field(1, b"\x08\x01") * rank))
    ends = field(11, field(1, b"x"), field(2, tensor)) + field(12, field(1, b"y"))
    return field(7, graph, ends) + field(8, b"\x10\x12") + functions


def nested_graphs(depth):
    graph = b""
    for _ in range(depth):
        graph = field(1, node(b"If"), field(5, field(1, b"then_branch"), field(6, graph)))
    return graph


def model_function(name, *nodes):
    body = (field(7, one) for one in nodes)
    return field(25, field(1, name), field(4, b"x"), field(5, b"y"), *body)


@cases(
    {
        "nodes": (model(field(1) * (LIMITS["MODEL_NODES"] + 1)), REFUSED, "1048576 nodes"),
        "operands": (
            model(field(1, field(1) * LIMITS["MODEL_PARTS"], field(2))),
            REFUSED,
            "8388608",
        ),
        "graphs": (model(nested_graphs(2000)), REFUSED, "nests graphs more than 64 deep"),
        "recursion": (
            model(field(1, node(b"F")), model_function(b"F", node(b"F"))),
            UNKNOWN,
            "nest too deep",
        ),
        "rank": (model(field(1, node(b"Relu")), rank=1000), UNKNOWN, "32"),
    }
)
def test_a_large_model(check, case):
    expect(check("large.onnx", case[0]), *case[1:])


def test_a_model_whose_calls_multiply(check):
    names = [b"F%d" % i for i in range(40)] + [b"Relu"]
    functions = b"".join(
        model_function(outer, node(inner, b"x", b"t"), node(inner, b"t", b"y"))
        for outer, inner in itertools.pairwise(names)
    )
    expect(check("calls.onnx", model(field(1, node(b"F0")), functions)), UNKNOWN, "unknown")


def test_a_large_model_file(tmp_path):
    path = tmp_path / "large.onnx"
    with path.open("wb") as sparse:
        sparse.truncate((LIMITS["MODEL_MEBIBYTES"] << 20) + 1)
    expect(run("check", path), REFUSED, "larger than 4096 MiB")
