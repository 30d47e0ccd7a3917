"""What signs are called: in plain words, by region, by national code and in OpenStreetMap."""
