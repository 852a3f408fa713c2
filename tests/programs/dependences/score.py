"""usage: score.py REPORT PLAN SOURCE...
Holds a dependence report and its plan against the sources' comments, which are one of:

    expect SITE VERDICT VARIABLE=CLASS...   all that the report names, or * for any
    expect SITE safe                        independent, or with clauses
    expect SITE unsafe                      dependent or not checked
    expect SITE threaded ["TEXT"]           the plan has it, with TEXT in its directive
    expect SITE refused "TEXT"              the plan leaves it, with TEXT in the reason or the remedy
    expect SITE either ["TEXT"]             threaded, or else refused so

A site may also have:

    tally SITE INSTANCES TASKS [FIRST SECOND]   all were checked, and only those two tasks depend
"""
import json
import re
import sys
from pathlib import Path


def described(variable):
    operator = f":{variable['operator']}" if "operator" in variable else ""
    return f"{variable['name'].replace(' ', '_')}={variable['class']}{operator}"


def verdict_fault(site, verdict, variables):
    found = sorted(map(described, site["variables"]))
    if verdict == "unsafe" and site["verdict"] in ("dependent", "not-checked"):
        return None
    if verdict == "safe" and site["verdict"] in ("independent", "needs-clauses"):
        return None
    if site["verdict"] == verdict and variables.split() in (["*"], found):
        return None
    reasons = [variable["reason"] for variable in site["variables"] if "reason" in variable]
    return f"{site['verdict']} {' '.join(found)} {reasons} {site.get('reason', '')}"


def plan_fault(loop, decision, text):
    if "directive" in loop:
        is_right = decision == "either" or (decision == "threaded" and text in loop["directive"])
        return None if is_right else loop["directive"]
    words = f"{loop['reason']}; {loop['remedy']}"
    return None if decision != "threaded" and text in words else words


def tally_fault(site, instances, tasks, *pair):
    counts = [site["checked_instances"], site["checked_tasks"]]
    carried = {variable["name"] for variable in site["variables"] if variable["class"] == "carried"}
    pairs = {(finding["first"].get("iteration"), finding["second"].get("iteration"))
             for finding in site["findings"] if finding["variable"] in carried}
    return None if counts == [instances, tasks] and (not pair or pairs == {pair}) else f"{counts} {pairs}"


report, plan = (json.loads(Path(word).read_text()) for word in sys.argv[1:3])
sites = {site["name"]: site for site in report["sites"]}
loops = {loop["name"]: loop for loop in plan["loops"] + plan["left"]}
sources = "".join(Path(word).read_text() for word in sys.argv[3:])
expected = re.findall(r"""expect (?!line)(\w+) ([a-z-]+)((?: [\w'.%>-]+=\S+| \*(?!/))*)(?: "(.*)")?""", sources)
wrong = not expected or len(expected) != len(report["sites"])
for name, verdict, variables, text in expected:
    if name not in sites:
        fault = "no such site"
    elif verdict in ("threaded", "refused", "either"):
        fault = plan_fault(loops[name], verdict, text)
    else:
        fault = verdict_fault(sites[name], verdict, variables)
    if fault:
        wrong = True
        print(f"{name}: expected {verdict}{variables} {text}, got {fault}")
for name, numbers in re.findall(r"tally (\w+)((?: \d+)+)", sources):
    fault = name in sites and tally_fault(sites[name], *map(int, numbers.split()))
    if fault:
        wrong = True
        print(f"{name}: expected the tally{numbers}, got {fault}")
print(f"{len(expected)} expectations, {len(report['sites'])} sites, {len(plan['loops'])} threaded")
sys.exit(wrong)
