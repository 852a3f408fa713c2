# shellcheck shell=bash source=tests/e2e/common.sh
# Sourced, in place of common.sh, by the tests that take threadcast's advice and run the result.
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need_valgrind
cases=$programs/dependences
apply=(patch -p1 --binary --fuzz=0 --silent)

# take_advice [OPTION...]: writes threads.patch and applies it.
take_advice() {
    threadcast patch "$@" >threads.patch 2>summary.txt || { cat summary.txt; return 1; }
    "${apply[@]}" <threads.patch
}

# prints_the_same PROGRAM: as ./serial, on the checked input and with an argument, which gives another.
prints_the_same() {
    local threads input
    for input in "" other; do
        ./serial $input >expected.txt || return
        for threads in 3 7; do
            OMP_NUM_THREADS=$threads OMP_WAIT_POLICY=passive timeout 60 "$1" $input >actual.txt || return
            diff actual.txt expected.txt || return
        done
    done
}

# builds_and_prints_the_same COMPILER [FLAG|SOURCE]...
builds_and_prints_the_same() {
    (trap - EXIT && build patched "$@") && prints_the_same ./patched
}

# check_serial "COMPILER [FLAG...]" SOURCE...: builds ./serial and checks it, in an empty project.
check_serial() {
    local compiler
    read -ra compiler <<<"$1"
    rm -rf threadcast-results ./*.mod
    build serial "${compiler[@]}" -O0 -g "${@:2}"
    threadcast dependencies -- ./serial >stdout.txt 2>stderr.txt
    report dependencies
}

# keeps_the_result TITLE "COMPILER [FLAG...]" SOURCE...: of sources that have been patched.
keeps_the_result() {
    local compiler
    read -ra compiler <<<"$2"
    check "$1: threaded, it gives the serial output" builds_and_prints_the_same "${compiler[@]}" -O1 -fopenmp "${@:3}"
    check "$1: and so it does without -fopenmp" builds_and_prints_the_same "${compiler[@]}" "${@:3}"
}

# judge "COMPILER [FLAG...]" SOURCE...: holds the verdicts against the `expect` comments, and threads every site.
judge() {
    local title="$1 ${*: -1}"
    check_serial "$@"
    check "$title: runs as it does alone" diff stdout.txt <(./serial)
    threadcast report plan --format json >plan.json
    check "$title: verdicts, variables and reasons" python3 "$cases/score.py" report.json plan.json "${@:2}"
    check "$title: the patch applies" take_advice --sites all
    keeps_the_result "$title" "$@"
}

# As judge, on fresh copies of files in tests/programs/dependences.
judge_case() {
    cp "$cases"/* . && chmod u+w ./*
    judge "$@"
}

# expect_plan DESCRIPTION FILTER: as `expect`, for plan.json.
expect_plan() {
    cp plan.json report.json
    expect "$@"
}
