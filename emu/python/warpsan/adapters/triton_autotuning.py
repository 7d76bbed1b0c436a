"""Timings mean nothing here. So the autotuner runs a configuration once, to check it, and keeps the first.

It goes through them from the smallest on, until they come to LINES_OF_IR_TO_TRY. Then all of a small kernel's are
checked, and a large kernel is compiled only once or twice.
"""

import math
import os
from collections.abc import Callable
from typing import Any

from triton.runtime import autotuner

from warpsan import runtime

LINES_OF_IR_TO_TRY = 4000
MOST_TO_TRY = 8


def _elements_per_warp(config: Any) -> float:
    sizes = [value for value in config.kwargs.values() if isinstance(value, int) and value >= 16]
    return float(math.prod(sizes) * (config.num_stages or 1) / (config.num_warps or 4))


class _Trials:
    """Of one kernel, for one set of sizes."""

    def __init__(self, configs: int) -> None:
        self.configs = configs
        self.tried = 0
        self.lines = 0

    def have_ended(self) -> bool:
        return (self.tried >= MOST_TO_TRY or self.lines >= LINES_OF_IR_TO_TRY) \
            and os.environ.get("WARPSAN_AUTOTUNE") != "all"


def _lines_compiled(tuner: Any) -> int:
    function = tuner.fn
    while not hasattr(function, "device_caches"):
        function = function.fn
    return sum(kernel.metadata.ir_lines for caches in function.device_caches.values() for kernel in caches[0].values())


def install() -> None:
    prune, bench = autotuner.Autotuner.prune_configs, autotuner.Autotuner._bench

    def start_trials(tuner: Any, arguments: Any) -> list[Any]:
        configs = sorted(prune(tuner, arguments), key=_elements_per_warp)
        tuner.warpsan_trials = _Trials(len(configs))
        return configs

    def try_config(tuner: Any, *arguments: Any, **options: Any) -> Any:
        trials = tuner.warpsan_trials
        if trials.have_ended():
            runtime.note(f"the autotuner of `{tuner.base_fn.__name__}` tried {trials.tried} of its {trials.configs} "
                         "configurations; WARPSAN_AUTOTUNE=all checks each")
            return [math.inf] * 3

        def run_once(launch: Callable[[], None], **_: object) -> list[float]:
            launch()
            trials.tried += 1
            trials.lines = _lines_compiled(tuner)
            return [float(trials.tried)] * 3

        tuner.do_bench = run_once
        return bench(tuner, *arguments, **options)

    autotuner.Autotuner.prune_configs = start_trials
    autotuner.Autotuner._bench = try_config
