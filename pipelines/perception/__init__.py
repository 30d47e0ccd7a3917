"""From a frame to boxes, paint points and flow, all in raw pixels."""
