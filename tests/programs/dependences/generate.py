"""usage: generate.py SEED COUNT c|f90|f
Prints a program of random loops, each with an `expect` comment. Given an argument, the program takes
branches that it otherwise never does. There are three kinds of loop:

    affine   affine and indirect subscripts; the verdict is worked out here, on the addresses alone
    branch   scalars, scratch arrays and sums, on branches that the checked input may not take
    shared   static or COMMON storage that several sites fill and read through callees
"""
import random
import re
import sys

SIZE, TRIPS, STORES = 400, 12, 6
seed, count, language = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
chance = random.Random(seed)
is_c = language == "c"
scattered = [chance.randrange(SIZE) for _ in range(3 * TRIPS + 1)]
TYPES = {"p": ("double", "real(8)"), "q": ("int", "integer"), "r": ("char", "integer(1)")}


# Statements are lists of lines. Expressions are written as in C, and `spelled` turns them into Fortran.

def counted(index, first, last, body, step=1):
    if is_c:
        return [f"for ({index} = {first}; {index} {'<=' if step > 0 else '>='} {last}; {index} += {step}) {{",
                *body, "}"]
    return [f"do {index} = {first}, {last}, {step}", *body, "end do"]


def when(condition, body):
    if not condition:
        return body
    return [f"if ({condition}) {{", *body, "}"] if is_c else [f"if ({condition}) then", *body, "end if"]


def do(*statements):
    return [f"{statement};" if is_c else statement for statement in statements]


def call(routine):
    return do(routine if is_c else f"call {routine}")


def site(name, expectation, body, first=0, last=TRIPS - 1, step=1):
    quoted = name if is_c else f"'{name}'"
    begin, task, end = (call(f"ANNOTATE_{words}") for words in (
        f"SITE_BEGIN({quoted})", f"ITERATION_TASK({quoted})", "SITE_END()"))
    comment = f"expect {name} {expectation}"
    return [f"/* {comment} */" if is_c else f"! {comment}", *begin,
            *counted("i", first, last, task + body, step), *end]


def reference():
    """Returns its text, its array, and its subscript as a function of both indexes."""
    array = chance.choice("pqr")
    if chance.random() < 0.2:
        return f"{array}[at[i]]", array, lambda i, j: scattered[i]
    a, b, c = chance.choice([-4, -1, 1, 1, 2, 3, 4, 4]), chance.choice([0, 0, 1]), chance.randrange(150, 250)
    return f"{array}[{c} + ({a}) * i + {b} * j]", array, lambda i, j: c + a * i + b * j


def conflicting(statements, indexes, inner):
    touches = {}
    for i in indexes:
        for j in range(inner):
            for target, *sources in statements:
                for (_, array, subscript), writes in [*((source, False) for source in sources), (target, True)]:
                    touches.setdefault((array, subscript(i, j)), set()).add((i, writes))
    return any(len({i for i, _ in uses}) > 1 and any(writes for _, writes in uses) for uses in touches.values())


def affine(name):
    step, inner = chance.choice([1, 1, 2, 3, -1]), chance.randint(1, 3)
    indexes = list(range(0, TRIPS * abs(step), abs(step)))[::1 if step > 0 else -1]
    statements = [[reference() for _ in range(3)] for _ in range(chance.randint(1, 2))]
    body = do(*(f"{target[0]} = {first[0]} / 2 - {second[0]} / 3" for target, first, second in statements))
    # Whether some of those can be made private is for the other cases; here they are all read later.
    # With no conflict in so few iterations, more of them may still have one.
    expectation = "dependent *" if conflicting(statements, indexes, inner) else 'either "with more iterations"'
    return site(name, expectation, counted("j", 0, inner - 1, body), indexes[0], indexes[-1], step)


def effect():
    """Returns statements, and whether a clause makes them safe wherever they are."""
    k = chance.randint(2, 9)
    return chance.choices([
        (do(f"t = q[i] * {k}", "p[i] = p[i] + t"), True),
        (counted("j", 0, 3, do(f"w[j] = q[i] + j * {k}")) + do("p[i] = p[i] + w[0] * w[3]"), True),
        (do(f"total = total + q[i] * {k}"), True),
        (when(f"q[i] * {k} > top", do(f"top = q[i] * {k}")), True),
        (do(f"p[i] = p[i] - {k}"), True),
        (do("p[i] = p[i] + old", f"old = q[i] + {k}"), False),
        (do(f"p[i + 1] = p[i] + {k}"), False),
        (do(f"found = i + {k}"), False),
        (do("total = total + 1", "p[i] = total"), False),
    ], weights=[3] * 5 + [1] * 4)[0]


def branch(name):
    body, is_safe = do("p[i] = p[i] + 1"), True
    for _ in range(chance.randint(1, 3)):
        statements, has_clause = effect()
        guard = chance.choice([None, "q[i] > 5", "q[i] > limit", "q[i] > limit", "debug > 0"])
        body += when(guard, statements)
        is_safe &= has_clause
    uses_scratch = any("w[" in line for line in body)
    return [*do("total = 0", "top = 0", "old = 0", "found = 0"),
            *site(name, "threaded" if is_safe and not uses_scratch else "either", body),
            *do("p[99] = total + 3 * top + 5 * old + 7 * found")]


def shared(name):
    store = chance.randrange(STORES)
    fill, read = call(f"fill{store}(i)"), do(f"p[i] = p[i] + peek{store}()")
    body = chance.choice([fill + read, fill + read, read, read, when("q[i] > limit", fill + read),
                          when("q[i] > limit", read), when("debug > 0", fill) + read, read + fill])
    return [*call(f"scale{store}({chance.randint(2, 9)})"), *call(f"fill{store}({chance.randint(20, 29)})"),
            *site(name, "either", body)]


def routine(name, parameter, declarations, body, result=None):
    if is_c:
        return [f"static {'int' if result else 'void'} {name}({f'int {parameter}' if parameter else 'void'}) {{",
                *body, *(do(f"return {result}") if result else []), "}"]
    return [f"{'integer function' if result else 'subroutine'} {name}({parameter})", *declarations, *body,
            *(do(f"{name} = {result}") if result else []), "end"]


def storage(number):
    """The declarations of some scratch, and of a factor that is set outside the sites."""
    if is_c:
        return [f"static int cell{number}[2], factor{number};"]
    return [f"integer cell{number}(0:1), factor{number}", f"common /store{number}/ cell{number}, factor{number}"]


def callees(number):
    cell, factor, declarations = f"cell{number}", f"factor{number}", storage(number)
    return [*(declarations if is_c else []),
            *routine(f"scale{number}", "n", declarations, do(f"{factor} = n")),
            *routine(f"fill{number}", "n", declarations, do(f"{cell}[0] = n", f"{cell}[1] = n * {factor}")),
            *routine(f"peek{number}", "", declarations, [], f"{cell}[0] + {cell}[1] * {factor}")]


def spelled(line):
    if is_c or line.startswith("!"):
        return line
    line = line.replace("[", "(").replace("]", ")")
    if language == "f":
        return "      " + "\n     &".join(re.findall(".{1,66}", line))
    return "&\n&".join(re.findall(".{1,100}", line))


show = call("show()" if is_c else "show(p, q, r)")
loops = [line for number in range(count) for kind in [(affine, branch, shared)[number % 3]]
         for line in kind(f"{kind.__name__}{number}") + show]
library = [line for number in range(STORES) for line in callees(number)]
scalars, table = "i, j, t, total, top, old, found, limit, debug", ", ".join(map(str, scattered))
if is_c:
    program = [
        "#include <advisor-annotate.h>", "#include <stdio.h>",
        *(f"{kinds[0]} {name}[{SIZE}];" for name, kinds in TYPES.items()), f"int at[] = {{{table}}};", *library,
        *routine("show", "", [], [
            "double sum = 0;", "int k;",
            *counted("k", 0, SIZE - 1, do("sum += (p[k] + q[k] + r[k]) * (k + 1)", "p[k] = q[k] = r[k] = k % 90")),
            'printf("%.17g\\n", sum);']),
        "int main(int argc, char **argv) {", f"int {scalars}, w[4];", "debug = argc - 1;"]
    ending = ["}"]
else:
    arrays = [f"{kinds[1]} :: {name}(0:{SIZE - 1})" for name, kinds in TYPES.items()]
    program = ["program generated", *arrays, f"integer :: at(0:{len(scattered) - 1}) = (/ {table} /)",
               f"integer {scalars}, w(0:3)", *(f"integer peek{number}" for number in range(STORES)),
               *(line for number in range(STORES) for line in storage(number)),
               "debug = command_argument_count()", "p = 0; q = 0; r = 0"]
    ending = ["end", *library, "subroutine show(p, q, r)", *arrays,
              f"print *, sum((p + q + r) * (/ (k, k = 1, {SIZE}) /))",
              f"r = int((/ (mod(k, 90), k = 0, {SIZE - 1}) /), 1); p = r; q = r", "end"]
print(*map(spelled, [*program, *do("limit = 100 - 98 * debug"), *show, *loops, *ending]), sep="\n")
