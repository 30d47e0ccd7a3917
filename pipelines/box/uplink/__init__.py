"""Elements from a fleet's boxes to one place, over MQTT."""
