#!/usr/bin/env bash
# Makes the kit that run.sh needs for its records. It takes a network, but no GPU. See pack.sh --help.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

export PYTHONPATH=${here%/tests/gpu}/src
main=$(python3 -c 'from cryptosweep.toolchain.environments import ensure; print(ensure("main"))')
exec "$main/bin/python" -s "$here/kit.py" "$@"
