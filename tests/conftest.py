import os

from hypothesis import HealthCheck, settings

os.environ.update(MPLBACKEND="agg", PLOOMBER_STATS_ENABLED="false", PLOOMBER_VERSION_CHECK_DISABLED="1")

# The same examples on every run, and no limit on time: compiling a kernel makes a first example slow.
settings.register_profile("eventbook", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("eventbook")
