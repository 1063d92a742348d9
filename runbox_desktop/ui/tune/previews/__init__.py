"""What is played without pictures while the person tunes: previews, plots, retimings and leeway."""
