"""Many passes over one tile, aligned and fused. Numbers in, numbers out."""
