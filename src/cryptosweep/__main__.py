"""Entry point inside the environment, started by path so that it works from any directory."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from scripts.sweep.cli import main

    sys.exit(main(sys.argv[1:]))
