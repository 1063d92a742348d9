"""What a run is, how result.json is read, and the catalog of all items."""
