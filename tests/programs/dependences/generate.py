"""usage: generate.py SEED COUNT c|f90|f
Prints a program of random loops, each with an `expect` comment. Given an argument, the program takes
branches that it otherwise never does. There are three kinds of loop:

    affine   affine and indirect subscripts; the verdict is worked out here, on the addresses alone
    branch   scalars, scratch arrays and sums, on branches that the checked input may not take
    shared   static or COMMON storage that several sites fill and read through callees

After COUNT of those come sites that repeat the same addresses tens or hundreds of times, but for one
late instance or task. Each of REPEATERS is written with a dependence planted there, and again in the same
words with a near miss, so that only the run can tell the two apart.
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


def remark(text):
    return [f"/* {text} */" if is_c else f"! {text}"]


def site(name, expectation, body, first=0, last=TRIPS - 1, step=1, index="i"):
    quoted = name if is_c else f"'{name}'"
    begin, task, end = (call(f"ANNOTATE_{words}") for words in (
        f"SITE_BEGIN({quoted})", f"ITERATION_TASK({quoted})", "SITE_END()"))
    return [*remark(f"expect {name} {expectation}"), *begin, *counted(index, first, last, task + body, step), *end]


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


# A repeater returns its routines, the last of which bears its name. They share u, v, slot and state.

FAR = 4000  # an offset that takes a read past all that any task writes
LENGTH = 2 * FAR + 1000
REPEATED = ([f"static int u[{LENGTH}], v[{LENGTH}], slot[{TRIPS}], state;"] if is_c else
            [f"integer u(0:{LENGTH - 1}), v(0:{LENGTH - 1}), slot(0:{TRIPS - 1}), state",
             "common /repeated/ u, v, slot, state"])


def procedure(name, body, pointers=(), numbers=()):
    if is_c:
        parameters = [*(f"int *{pointer}" for pointer in pointers), *(f"int {number}" for number in numbers)]
        return [f"static void {name}({', '.join(parameters) or 'void'}) {{",
                "int i, j, t, total, w[8], *block;", *body, "}"]
    return [f"subroutine {name}({', '.join([*pointers, *numbers])})", *REPEATED,
            *(f"integer {pointer}(0:*)" for pointer in pointers), *(f"integer {number}" for number in numbers),
            "integer i, j, t, total, w(0:7)", "integer, allocatable :: block(:)", *body, "end"]


def address(element):
    return f"&{element}" if is_c else element


def allocate(length):
    return do(f"block = malloc({length} * sizeof *block)" if is_c else f"allocate(block(0:{length - 1}))")


def release():
    return do("free(block)" if is_c else "deallocate(block)")


def at(**indexes):
    """An expression that is 1 where the indexes have these values, and 0 elsewhere. It has no branch
    and reads no table, so that the steps differ in nothing but the address that it moves."""
    squares = " + ".join(f"({name} - {value}) * ({name} - {value})" for name, value in indexes.items())
    return f"(1 / (1 + {squares}))"


def timeline(most=200):
    """How many steps there are, and which is the odd one."""
    steps = chance.randint(20, most)
    return steps, chance.choice([steps - 1, *(chance.randrange(steps // 2, steps) for _ in range(2))])


def tally(name, instances, trips, pair=()):
    return remark(" ".join(map(str, ["tally", name, instances, instances * trips, *(task + 1 for task in pair)])))


def repeated_site(name, body, instances, pair, trips=TRIPS, index="i", otherwise="independent"):
    """`pair` has the two tasks that meet in the odd instance, if any do."""
    return [*tally(name, instances, trips, sorted(pair)),
            *site(name, "dependent *" if pair else otherwise, body, last=trips - 1, index=index)]


def stepping(name, steps, body, expectation="dependent *"):
    """The loop of steps, a site half of the time. As a rule each updates what the last one left."""
    if chance.random() < 0.5:
        return counted("t", 0, steps - 1, body)
    return [*tally(f"{name}_steps", 1, steps), *site(f"{name}_steps", expectation, body, last=steps - 1, index="t")]


def index_entry(name, planted):
    (steps, late), (task, other) = timeline(), chance.sample(range(TRIPS), 2)
    target = other if planted else TRIPS
    loop = repeated_site(name, do("u[slot[i]] = u[slot[i]] / 2 + v[i]"), steps, (task, other) if planted else ())
    entry = do(f"slot[{task}] = {task} + ({target - task}) * {at(t=late)}")
    return procedure(name, stepping(name, steps, entry + loop))


def offset(name, planted, trips=TRIPS, most_steps=200, padding=()):
    steps, late = timeline(most_steps)
    gap = trips - planted
    body = do(*padding, "u[i] = u[i] / 2 + u[i + gap] / 3 + 1")
    return [*procedure(f"{name}_pass", repeated_site(name, body, steps, (0, gap) if planted else (), trips),
                       numbers=["gap"]),
            *procedure(name, stepping(name, steps, call(f"{name}_pass({FAR} - {FAR - gap} * {at(t=late)})")))]


def long_trace(name, planted):
    return offset(name, planted, trips=chance.randint(FAR // 2, FAR - 1), most_steps=24)


def many_statements(name, planted):
    return offset(name, planted, most_steps=40,
                  padding=[f"u[i] = {k} - u[i]" for k in range(chance.randint(150, 300))])


def two_pointers(name, planted, steps):
    """The routine, and how far apart its arguments are to be in the odd instance."""
    gap = TRIPS - planted
    loop = repeated_site(name, do("x[i] = x[i] / 2 + y[i] / 3 + 1"), steps, (0, gap) if planted else ())
    return procedure(f"{name}_pass", loop, pointers="xy"), gap


def passing(name, array, gap):
    return call(f"{name}_pass({array}, {address(f'{array}[{gap}]')})")


def alias(name, planted):
    steps, late = timeline()
    kernel, gap = two_pointers(name, planted, steps)
    return kernel + procedure(name, stepping(name, steps, passing(name, "u", f"{FAR} - {FAR - gap} * {at(t=late)}")))


def other_caller(name, planted):
    steps, late = timeline()
    kernel, gap = two_pointers(name, planted, steps)
    step = when(f"{at(t=late)} < 1", call(f"{name}_usual()")) + when(f"{at(t=late)} > 0", call(f"{name}_odd()"))
    return [*kernel, *procedure(f"{name}_usual", passing(name, "u", FAR)),
            *procedure(f"{name}_odd", passing(name, "u", gap)), *procedure(name, stepping(name, steps, step))]


def new_block(name, planted):
    """The allocator hands the freed block out again, in every step or only in the odd one."""
    steps, late = timeline(60)
    kernel, gap = two_pointers(name, planted, steps)
    length = 3 * TRIPS
    fresh = allocate(length) + counted("j", 0, length - 1, do("block[j] = v[j]"))
    step = [*when(chance.choice([None, f"{at(t=late)} > 0"]), release() + fresh),
            *passing(name, "block", f"{2 * TRIPS} - {2 * TRIPS - gap} * {at(t=late)}"),
            *do("u[0] = u[0] / 2 + block[0]")]
    return kernel + procedure(name, fresh + stepping(name, steps, step) + release())


def under_lock(odd, is_skipped):
    """The update gives the same in any order, yet is no reduction. Where `odd` is 1 it has no lock,
    or another."""
    guard, lock = (f"{odd} < 1", "1") if is_skipped else (None, f"1 + {odd}")
    return [*when(guard, call(f"ANNOTATE_LOCK_ACQUIRE({lock})")), *do("state = state - state / 64 + 70"),
            *when(guard, call(f"ANNOTATE_LOCK_RELEASE({lock})"))]


def lock_in_instance(name, planted, is_skipped=True):
    steps, late = timeline()
    body = under_lock(at(t=late, i=chance.randrange(TRIPS) if planted else TRIPS), is_skipped)
    loop = tally(name, steps, TRIPS) + site(name, "dependent state=carried" if planted else "safe", body)
    return procedure(name, stepping(name, steps, loop, "dependent *" if planted else "safe"))


def other_lock_in_instance(name, planted):
    return lock_in_instance(name, planted, is_skipped=False)


def lock_in_step(name, planted, is_skipped=True):
    steps, late = timeline()
    body = under_lock(at(t=late if planted else steps), is_skipped)
    return procedure(name, [*tally(name, 1, steps), *site(name, "dependent state=carried" if planted else "safe",
                                                          body, last=steps - 1, index="t")])


def other_lock_in_step(name, planted):
    return lock_in_step(name, planted, is_skipped=False)


def summing(name, steps, body, planted):
    """A loop of steps that share only a sum and the scratch w, unless a dependence is planted."""
    return procedure(name, [*counted("j", 0, 7, do("w[j] = j")), *do("total = 0"), *tally(name, 1, steps),
                            *site(name, "dependent *" if planted else "safe", body, last=steps - 1, index="t"),
                            *do("state = total")])


def stale_scratch(name, planted):
    """Each step writes w[0] to w[3] and only then reads them, but the odd one may read one too soon."""
    steps, late = timeline()
    early = chance.randrange(4) if planted else 5
    body = [*do(f"total = total + w[4 + ({early - 4}) * {at(t=late)}]"), *counted("j", 0, 3, do("w[j] = v[j] + t")),
            *do("total = total + w[0] * w[3]")]
    return summing(name, steps, body, planted)


def freed_scratch(name, planted):
    """Each step has a block of its own at the same address, and leaves a result in w[0]. The odd one
    puts it elsewhere: perhaps in w[4], which every step reads, and at least one more step follows."""
    steps, late = timeline()
    helper = procedure(f"{name}_pass", [*allocate(4), *counted("j", 0, 3, do("block[j] = v[j] + n")),
                                        *do("x[0] = block[0] * block[3]"), *release()], pointers="x", numbers="n")
    result = f"w[{4 if planted else 5} * {at(t=late)}]"
    body = call(f"{name}_pass({address(result)}, t)") + do(f"total = total + {result} + w[4]")
    return helper + summing(name, steps + 1, body, planted)


def nest(name, planted, in_row=False):
    """Steps, rows and columns are all sites. One cell of one step reads another, whose place decides
    which level has the dependence."""
    (steps, late), rows, columns = timeline(60), chance.randint(3, 6), chance.randint(3, 8)
    (row, other_row), (column, other_column) = chance.sample(range(rows), 2), chance.sample(range(columns), 2)
    if not planted:
        other_row = rows
    elif in_row:
        other_row = row
    gap = (other_row - row) * columns + other_column - column
    cell = f"i * {columns} + j"
    body = do(f"u[{cell}] = u[{cell}] / 2 + u[{cell} + far - (far - ({gap})) * {at(t=late, i=row, j=column)}] / 3 + 1")
    inner = repeated_site(f"{name}_columns", body, steps * rows, (column, other_column) if other_row == row else (),
                          columns, "j")
    middle = repeated_site(f"{name}_rows", inner, steps, (row, other_row) if row != other_row < rows else (),
                           rows, otherwise="safe")
    outer = tally(name, 1, steps) + site(name, "dependent *", middle, last=steps - 1, index="t")
    return procedure(f"{name}_all", outer, numbers=["far"]) + procedure(name, call(f"{name}_all({FAR})"))


def nest_in_row(name, planted):
    return nest(name, planted, in_row=True)


REPEATERS = [index_entry, offset, long_trace, many_statements, alias, other_caller, new_block, lock_in_instance,
             other_lock_in_instance, lock_in_step, other_lock_in_step, stale_scratch, freed_scratch, nest, nest_in_row]


def digest():
    """Prints what a repeater left, and sets it all up for the next."""
    return procedure("digest", [
        *do("total = state", "state = 0"),
        *counted("i", 0, LENGTH - 1, do("total = total + (u[i] + v[i]) * (1 + i / 50)", "u[i] = 9 + i - i / 31 * 31",
                                        "v[i] = i - i / 17 * 17")),
        *counted("i", 0, TRIPS - 1, do("slot[i] = i")), *do('printf("%d\\n", total)' if is_c else "print *, total")])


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
repeats = {f"{repeater.__name__}_{'hit' if planted else 'miss'}": (repeater, planted)
           for repeater in REPEATERS for planted in (True, False)}
library += [*(REPEATED if is_c else []), *digest(),
            *(line for name, (repeater, planted) in repeats.items() for line in repeater(name, planted))]
loops += call("digest()")
for name in chance.sample(list(repeats), len(repeats)):
    loops += call(f"{name}()") + call("digest()")
scalars, table = "i, j, t, total, top, old, found, limit, debug", ", ".join(map(str, scattered))
if is_c:
    program = [
        "#include <advisor-annotate.h>", "#include <stdio.h>", "#include <stdlib.h>",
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
