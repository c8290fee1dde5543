"""Where a slice's time goes. Timings are shown and never stored, so that a repeated run gives the same store."""

from time import perf_counter, process_time

PHASES = ("intake", "retrieval", "network", "detection", "evolution", "storing", "heartbeat")


class Stopwatch:
    """CPU seconds by phase, and the wall time up to the last lap."""

    def __init__(self) -> None:
        self.cpu = dict.fromkeys(PHASES, 0.0)
        self.wall, self._began, self._last = 0.0, perf_counter(), process_time()

    def lap(self, phase: str) -> None:
        """The time since the last lap belongs to this phase."""
        last, self._last = self._last, process_time()
        self.cpu[phase] += self._last - last
        self.wall = perf_counter() - self._began
