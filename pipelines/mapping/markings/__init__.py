"""Lane lines, road edges and other markings, read from the mosaic."""
