#!/usr/bin/env bash
# The GPU check of docs/kpabe.md: compares the device with the CPU, and then measures table VII into a store.
# Exit status: 0 if nothing went wrong, 1 for a difference or a failed point, 2 for bad input, a failed build or a
# missing kit, 77 if there is no GPU.
set -uo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=${here%/tests/gpu}

refuse() {
  echo "run.sh: $1; usage: run.sh [--out DIR] [--seconds N] [--kit DIR] [--simulated] [MOST_ATTRIBUTES]" >&2
  exit 2
}

out=results/gpu seconds=480 kit=$here/kit device=cuda simulated=OFF attributes=1024
while (($#)); do
  [[ $1 != --@(out|seconds|kit) || -n ${2:-} ]] || refuse "$1 needs a value"
  case $1 in
    --out) out=$2 && shift ;;
    --seconds) seconds=$2 && shift ;;
    --kit) kit=$2 && shift ;;
    --simulated) device=simulated simulated=ON ;;
    -*) refuse "there is no option $1" ;;
    *) attributes=$1 ;;
  esac
  shift
done
[[ $seconds =~ ^[1-9][0-9]{1,5}$ ]] || refuse "--seconds takes a whole number from 10 to 999999, not $seconds"
[[ $attributes =~ ^([2-9]|[1-9][0-9]+)$ ]] || refuse "MOST_ATTRIBUTES is a whole number from 2, not $attributes"

# within END COMMAND...: stops the command and its children by END seconds after this script's start, and then gives 124.
within() {
  local left=$(($1 - SECONDS - 3)) status
  ((left > 0)) || return 124
  timeout --kill-after=2 "$left" "${@:2}" &
  # shellcheck disable=SC2064  # this process id; timeout has a process group of its own, which Ctrl-C does not reach
  trap "kill $!; wait; exit 130" INT TERM
  wait $!
  status=$?
  trap - INT TERM
  return "$status"
}

cache=${CRYPTOSWEEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cryptosweep}
build=$cache/build/gpu-check-$device-$(printf '%s\n' "$here" "$(command -v nvcc)" "${CXX:-}" | cksum | cut -d' ' -f1)
status=0
# The points do not need this build, so it gets only half of the time, and they go on without it.
if within $((seconds / 2)) cmake -S "$here" -B "$build" -DCMAKE_BUILD_TYPE=Release -DSIMULATED=$simulated >&2 &&
  within $((seconds / 2)) cmake --build "$build" --parallel "$(nproc)" >&2; then
  within $((SECONDS + seconds / 4)) "$build/gpu-check"
  case $? in
    0) ;;
    77) exit 77 ;;
    124) echo "FAILED: the comparison did not end in a quarter of the time. Left out: every point" >&2 && exit 1 ;;
    *) echo "Left out: every point, because the comparison failed" >&2 && exit 1 ;;
  esac
else
  echo "Left out: the comparison, because it could not be built within $((seconds / 2)) s" >&2
  status=2
fi

python=$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
if [[ ! -f $kit/cryptosweep-kpabe-$device || ! -d $kit/python$python ]]; then
  echo "Left out: every point, because $kit has no $device driver, or nothing for Python $python. Run" \
    "\`tests/gpu/pack.sh --python $python$([[ $device == cuda ]] || echo ' --simulated')\` where there is a network," \
    "and bring that folder here" >&2
  exit 2
fi
PYTHONPATH=$root/src:$kit/python$python within "$seconds" \
  python3 -S "$here/table_seven.py" "$kit/cryptosweep-kpabe-$device" "$out" $((seconds - SECONDS)) "$attributes"
case $? in
  0) exit "$status" ;;
  2) exit 2 ;;
  77) exit 77 ;;
  *) exit 1 ;;
esac
