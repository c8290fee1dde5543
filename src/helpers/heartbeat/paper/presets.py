"""The choices of `eventbook trends`, in a module that the command line can read without loading NumPy."""

from typing import Any

SCORES = ("centrality", "growth", "product")  # Eqs. 6, 2 and 7
PRESETS: dict[str, dict[str, Any]] = {  # §3.1
    "facup": {"slot": "1min", "window": "1min", "omega": 1.0},
    "supertuesday": {"slot": "10min", "window": "1h", "omega": 0.6},
    "uselection": {"slot": "1min", "window": "10min", "omega": 0.6},
}
