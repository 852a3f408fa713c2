"""usage: generate.py SEED COUNT c|f90
Prints a program of random affine and indirect loops. Each one's `expect` comment is worked out by
running it here, on the addresses alone."""
import random
import sys

SIZE, TRIPS = 400, 12
seed, count, language = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
chance = random.Random(seed)
is_c = language == "c"
scattered = [chance.randrange(SIZE) for _ in range(3 * TRIPS + 1)]
TYPES = {"p": ("double", "real(8)"), "q": ("int", "integer"), "r": ("char", "integer(1)")}


def element(array, subscript):
    return f"{array}[{subscript}]" if is_c else f"{array}({subscript})"


def reference():
    """Returns its text, its array, and its subscript as a function of both indexes."""
    array = chance.choice("pqr")
    if chance.random() < 0.2:
        return element(array, element("at", "i")), array, lambda i, j: scattered[i]
    a, b, c = chance.choice([-4, -1, 1, 1, 2, 3, 4, 4]), chance.choice([0, 0, 1]), chance.randrange(150, 250)
    return element(array, f"{c} + ({a}) * i + {b} * j"), array, lambda i, j: c + a * i + b * j


def conflicting(statements, indexes, inner):
    touches = {}
    for i in indexes:
        for j in range(inner):
            for target, *sources in statements:
                for (_, array, subscript), writes in [*((source, False) for source in sources), (target, True)]:
                    touches.setdefault((array, subscript(i, j)), set()).add((i, writes))
    return sorted({array for (array, _), uses in touches.items()
                   if len({i for i, _ in uses}) > 1 and any(writes for _, writes in uses)})


def loop(name):
    step, inner = chance.choice([1, 1, 2, 3, -1]), chance.randint(1, 3)
    indexes = list(range(0, TRIPS * abs(step), abs(step)))[::1 if step > 0 else -1]
    statements = [[reference() for _ in range(3)] for _ in range(chance.randint(1, 2))]
    # Whether some of those can be made private is for the other cases; here they are all read later.
    verdict = "dependent *" if conflicting(statements, indexes, inner) else "independent"
    body = [f"{target[0]} = {first[0]} / 2 - {second[0]} / 3" for target, first, second in statements]
    first, last = indexes[0], indexes[-1]
    if is_c:
        return [f"/* expect {name} {verdict} */", f"ANNOTATE_SITE_BEGIN({name});",
                f"for (int i = {first}; i {'<=' if step > 0 else '>='} {last}; i += {step}) {{",
                "ANNOTATE_ITERATION_TASK(task);", f"for (int j = 0; j < {inner}; j++) {{",
                *(f"{line};" for line in body), "}", "}", "ANNOTATE_SITE_END();", "show();"]
    return [f"! expect {name} {verdict}", f"call annotate_site_begin('{name}')", f"do i = {first}, {last}, {step}",
            "call annotate_iteration_task('task')", f"do j = 0, {inner - 1}", *body, "end do", "end do",
            "call annotate_site_end", "call show(p, q, r)"]


loops = [line for number in range(count) for line in loop(f"loop{number}")]
if is_c:
    print("#include <advisor-annotate.h>\n#include <stdio.h>")
    print(*(f"{kinds[0]} {name}[{SIZE}];" for name, kinds in TYPES.items()), sep="\n")
    print(f"int at[] = {{{', '.join(map(str, scattered))}}};")
    print(f"""static void show(void) {{ double sum = 0; for (int k = 0; k < {SIZE}; k++) {{
sum += (p[k] + q[k] + r[k]) * k; p[k] = q[k] = r[k] = k % 90; }} printf("%.17g\\n", sum); }}""")
    print("int main(void) {", "show();", *loops, "}", sep="\n")
else:
    declarations = [f"{kinds[1]} :: {name}(0:{SIZE - 1})" for name, kinds in TYPES.items()]
    print("program generated", *declarations, f"integer :: at(0:{len(scattered) - 1}) = [ &",
          ", &\n".join(map(str, scattered)) + "]", "p = 0; q = 0; r = 0", "call show(p, q, r)", *loops, "end", sep="\n")
    print("subroutine show(p, q, r)", *declarations, f"print *, sum((p + q + r) * [(k, k = 1, {SIZE})])",
          f"r = int([(mod(k, 90), k = 1, {SIZE})], 1); p = r; q = r", "end", sep="\n")
