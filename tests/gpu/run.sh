#!/usr/bin/env bash
# Builds the GPU check with the nvcc and cmake on PATH, and runs it. Usage: run.sh [MOST_ATTRIBUTES]
# Exit status: 0 if device and CPU agree, 1 if not, 2 for bad input or a failed build, 77 if there is no GPU.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cache=${CRYPTOSWEEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cryptosweep}
build=$cache/build/gpu-check-$(printf '%s\n' "$here" "$(command -v nvcc)" "${CXX:-}" | cksum | cut -d' ' -f1)

cmake -S "$here" -B "$build" -DCMAKE_BUILD_TYPE=Release >&2 || exit 2
cmake --build "$build" --parallel "$(nproc)" >&2 || exit 2
exec "$build/gpu-check" "$here/../../config/published/kpabe.csv" "$@"
