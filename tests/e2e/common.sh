# shellcheck shell=bash
# Sourced by each end-to-end test. A test is a list of `check`s, run in a scratch directory with the
# build tree's threadcast on PATH. To run one by hand:
#     BUILD_DIR=build bash tests/e2e/NAME.test
set -u

SOURCE_DIR=$(cd "${SOURCE_DIR:-$(dirname "${BASH_SOURCE[0]}")/../..}" && pwd)
BUILD_DIR=$(cd "${BUILD_DIR:?name the build directory}" && pwd)
programs=$SOURCE_DIR/tests/programs
export PATH=$BUILD_DIR:$PATH PKG_CONFIG_PATH=$BUILD_DIR LC_ALL=C SHELL=/bin/sh
unset NO_COLOR OMP_NUM_THREADS OMP_SCHEDULE

for tool in jq gcc g++ clang gfortran pkg-config; do
    command -v $tool >/dev/null || { echo "the tests need $tool"; exit 99; }
done

# One calibration serves all the tests of a build.
export XDG_CACHE_HOME=$BUILD_DIR/test-cache

scratch=$(mktemp -d)
cd "$scratch" || exit 99
passed=0 failed=0 skipped=0

finish() {
    local status=$?
    # shellcheck disable=SC2046
    kill -KILL $(jobs -p) 2>/dev/null
    cd / && chmod -R u+rwx "$scratch" && rm -rf "$scratch"
    echo "checks: $passed passed, $failed failed, $skipped skipped"
    ((status == 0 && failed == 0 && passed > 0)) || exit 1
}
trap finish EXIT

# check DESCRIPTION COMMAND...
check() {
    local description=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
        echo "ok: $description"
    else
        failed=$((failed + 1))
        echo "FAILED: $description"
    fi
}

skip() {
    skipped=$((skipped + 1))
    echo "SKIPPED: $1"
}

# build OUTPUT COMPILER [FLAG|SOURCE]...: a source that is not here is one of tests/programs.
build() {
    local output=$1 compiler=$2 word words=() package
    shift 2
    for word; do
        [[ ! -e $word && -f $programs/$word ]] && word=$programs/$word
        words+=("$word")
    done
    read -ra package < <(pkg-config --cflags --libs threadcast)
    "$compiler" "${words[@]}" "${package[@]}" -lm -o "$output" || { echo "cannot build $output"; exit 1; }
}

# report [OPTION...]: the newest result, into report.json. Sets report_status.
# shellcheck disable=SC2120
report() {
    threadcast report --format json "$@" >report.json
    report_status=$?
}

# collect [OPTION...] -- PROGRAM...: a new result in an empty project. Sets status, leaves the
# output in stdout.txt and stderr.txt, and reports.
collect() {
    rm -rf threadcast-results
    threadcast suitability "$@" >stdout.txt 2>stderr.txt
    status=$?
    report
}

# holds FILTER: a jq filter on report.json, which may use these functions.
holds() {
    [[ -s report.json ]] || { echo "there is no report"; return 1; } # jq finds nothing false in it
    jq -e 'def site($name): [.sites[] | select(.name == $name)] | if length == 1 then .[0] else error("\(length) sites are called \($name)") end;
           def counts($name): site($name) | [.instances, .tasks];
           def on($threads): .predictions[] | select(.threads == $threads);
           def said($id): [.diagnoses[] | select(.id == $id)];
           def ids($severity): [.diagnoses[] | select(.severity == $severity) | .id] | unique;
           def ids: [.diagnoses[].id] | unique;
           '"$1" report.json >/dev/null && return
    echo "not true: $1"
    jq -c '(.sites[]? | del(.predictions, .schedules)), .waits[]?, .diagnoses[], .run' report.json | head -n 30
    return 1
}

# expect DESCRIPTION FILTER
expect() {
    check "$1" holds "$2"
}

# equal ACTUAL EXPECTED
equal() {
    [[ $1 == "$2" ]] || { echo "got '$1', expected '$2'"; return 1; }
}

# expect_no_data DESCRIPTION ID: both commands exit 3, and ID is the only error.
expect_no_data() {
    check "$1: exit statuses" equal "$status $report_status" "3 3"
    expect "$1: $2 is the one cause" ".sites == [] and ids(\"error\") == [\"$2\"]"
}

# line_of TEXT FILE: the first line of one of tests/programs that holds TEXT.
line_of() {
    grep -n -m1 -F -- "$1" "$programs/$2" | cut -d: -f1
}

# eventually COMMAND...: tries it until it succeeds, for up to a minute.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.02
    done
}

# Skips the whole test, visibly, in a build without the dependence check.
need_valgrind() {
    has_valgrind && return
    skip "the dependence check, since Valgrind is missing"
    trap - EXIT
    rm -rf "$scratch"
    exit 77
}

has_valgrind() {
    [[ -x $BUILD_DIR/threadcast-amd64-linux ]]
}
