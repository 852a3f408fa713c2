"""usage: score.py expectations REPORT SOURCE...   holds a report against the `expect` comments
       score.py apply REPORT SOURCE...          follows its advice in the sources, in place"""
import json
import re
import sys
from collections import defaultdict
from pathlib import Path


def described(variable):
    operator = f":{variable['operator']}" if "operator" in variable else ""
    return f"{variable['name'].replace(' ', '_')}={variable['class']}{operator}"


def expectations(sites, sources):
    text = "".join(path.read_text() for path in sources)
    expected = re.findall(r"expect (\w+) ([a-z-]+)((?: [\w']+=\S+| \*(?!/))*)", text)
    expected = [row for row in expected if row[0] != "line"]
    by_name = {site["name"]: site for site in sites}
    wrong = len(expected) != len(sites)
    for name, verdict, variables in expected:
        site = by_name.get(name, {"verdict": "absent", "variables": []})
        found = sorted(map(described, site["variables"]))
        if verdict == "unsafe" and site["verdict"] in ("dependent", "not-checked"):
            continue
        if site["verdict"] != verdict or variables.split() not in (["*"], found):
            wrong = True
            reasons = [variable.get("reason") for variable in site["variables"]]
            print(f"{name}: expected {verdict}{variables}, got {site['verdict']}", *found, reasons, site.get("reason", ""))
    print(f"{len(expected)} expectations, {len(sites)} sites")
    return wrong or not expected


def with_tasks(lines, site):
    """Wraps the site and its tasks, as the advice says in words. Only C cases have tasks."""
    for number in range(site["line"] - 1, len(lines)):
        if number == site["line"] - 1:
            lines[number] += f"\n{site['directive']}\n{{"
        elif "ANNOTATE_TASK_BEGIN" in lines[number]:
            lines[number] = f"{site['task_directive']}\n{{"
        elif "ANNOTATE_TASK_END" in lines[number]:
            lines[number] = "}"
        elif lines[number].strip() == "END;":
            lines[number] = "}"
            return


def apply(sites, sources):
    files = {str(path.resolve()): path.read_text().split("\n") for path in sources}
    before, after = defaultdict(set), defaultdict(set)
    for site in sites:
        lines = files[site["file"]]
        body = "\n".join(lines[site["line"]:site["line"] + 4])
        # These annotations are the program's own promise, which the cases do not keep.
        if "directive" not in site or re.search("RECORD_ALLOCATION|DISABLE_OBSERVATION", body):
            continue
        if "task_directive" in site:
            with_tasks(lines, site)
        for edit in site["edits"]:
            where = before if "before_line" in edit else after
            where[edit["file"], edit.get("before_line", edit.get("after_line"))].add(edit["text"])
        for change in site["changes"]:
            if lock := re.match(r"Replace the lock at .*:(\d+) with `(.*?)`", change):
                start = int(lock[1]) - 1
                end = next(at for at in range(start, len(lines)) if "LOCK_RELEASE" in lines[at])
                lines[start], lines[end] = f"{lock[2]}\n{{", "}"
            if declaration := re.match(r"Put `(#pragma omp threadprivate\((\w+)\))`.* every extern", change):
                for path, text in files.items():
                    for number, line in enumerate(text, 1):
                        if re.match(rf"(extern )?double [^(]*\b{declaration[2]}\b[^(]*;", line):
                            after[path, number].add(declaration[1])
    for path, lines in files.items():
        Path(path).write_text("".join(
            f"{text}\n" for number, line in enumerate(lines, 1)
            for text in [*before[path, number], line, *after[path, number]]))
    return not before


action = {"expectations": expectations, "apply": apply}[sys.argv[1]]
sys.exit(action(json.loads(Path(sys.argv[2]).read_text())["sites"], [Path(word) for word in sys.argv[3:]]))
