"""CSV files and inventories."""
