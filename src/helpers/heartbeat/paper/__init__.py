"""The method of Saeed et al.: the Weighted Dynamic Heartbeat Graph."""
