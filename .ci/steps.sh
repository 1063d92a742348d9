# shellcheck shell=bash
# Runs commands as steps that can't hang.
#
# A step has a time limit, no input, and a process group of its own, which is killed when the step ends. It writes to a
# file, so a process that escapes from the group does not hold this script's output open.

GRACE_SECONDS=${GRACE_SECONDS:-15}
logs=$(mktemp -d)
summary=""
failures=0
group=""
# A step may also use the time that earlier steps did not need, so the whole never takes longer than their sum.
deadline=$SECONDS

# usage: step NAME SECONDS COMMAND...
step() {
    local name=$1 began=$SECONDS status=0 outcome
    deadline=$((deadline + $2))
    local limit=$((deadline > began ? deadline - began : 1))
    shift 2
    log=$(mktemp "$logs/step-XXXXXX")
    echo "== $name (limit: $limit s)"

    # Job control gives the command its own process group.
    set -m
    run_within "$limit" "$@" </dev/null >"$log" 2>&1 &
    group=$!
    set +m
    wait "$group" 2>/dev/null || status=$?
    kill_group

    if ((status == 0)); then
        outcome="passed"
        tail -n 12 "$log" | tail -c 2000
    else
        outcome="FAILED with status $status"
        if ((SECONDS - began >= limit)); then outcome="RAN OUT OF TIME"; fi
        failures=$((failures + 1))
        print_log
    fi
    local line="$name: $outcome after $((SECONDS - began)) s"
    echo "== $line"
    summary+="$line"$'\n'
}

# Replaces the calling process with the command. Ctrl+C comes before the kill, so that pytest says how far it got.
run_within() {
    if timeout --version >/dev/null 2>&1; then
        exec timeout --signal=INT --kill-after="$GRACE_SECONDS" "$@"
    fi
    # macOS has no `timeout`.
    exec perl -e 'alarm shift; exec @ARGV or die "$ARGV[0]: $!\n"' "$@"
}

kill_group() {
    kill -KILL -- "-$group" 2>/dev/null || true
    group=""
}

print_log() {
    echo "(The whole output is in $log.)"
    tail -c 30000 "$log"
}

print_summary() {
    printf '\n%sIn all: %s s, and %s failed.\n' "$summary" "$SECONDS" "$failures"
}

stop_if_failed() {
    if ((failures > 0)); then
        print_summary
        exit 1
    fi
}

on_exit() {
    if [[ -n $group ]]; then
        kill_group
        echo "== Interrupted"
        print_log
    elif ((failures == 0)); then
        rm -rf "$logs"
    fi
}
trap on_exit EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP
