"""The HTML reports of events and of trends."""
