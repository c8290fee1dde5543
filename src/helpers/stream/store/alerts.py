"""The alerts that have been raised, and how far they have been delivered."""

import json
from typing import Any

from helpers.stream.store.database import StreamStore
from helpers.stream.store.results import current_id

Alert = dict[str, Any]
REMEMBERED = 5000  # latest alerts, whose events raise no other


def alerted(store: StreamStore) -> tuple[set[int], set[int]]:
    """The current ids of the events that have had an alert, and the slices that raised those."""
    rows = store.rows("SELECT event, slice FROM alerts ORDER BY number DESC LIMIT ?", REMEMBERED)
    return {current_id(store, "event", event) or event for event, _ in rows}, {number for _, number in rows}


def add_alert(store: StreamStore, alert: Alert) -> None:
    number = store.value("SELECT coalesce(max(number), 0) + 1 FROM alerts")
    line = json.dumps({**alert, "alert": number})
    store.db.execute("INSERT INTO alerts VALUES (?, ?, ?, ?)", (number, alert["event"], alert["slice"], line))


def undelivered(store: StreamStore) -> list[Alert]:
    rows = store.rows("SELECT line FROM alerts WHERE number > ? ORDER BY number", store.get("delivered", 0))
    return [json.loads(line) for (line,) in rows]


def mark_delivered(store: StreamStore, number: int) -> None:
    """The store then keeps no words of the alerts up to this one."""
    sql = "UPDATE alerts SET line = zeroblob(length(line)) WHERE number > ? AND number <= ?"
    store.db.execute(sql, (store.get("delivered", 0), number))
    store.put("delivered", number)
