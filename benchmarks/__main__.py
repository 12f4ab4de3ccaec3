"""Runs the benchmarks one after another, each in a process of its own: `make bench [ONLY="policy five_steps"]`."""

import subprocess
import sys
from pathlib import Path

runnable = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py") if "__main__" in path.read_text())
failed = []
for name in sys.argv[1:] or runnable:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"\nThese did not finish: {', '.join(failed)}" if failed else 0)
