"""Still pictures, and sequences of geotagged photos."""
