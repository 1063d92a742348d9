"""Questions that `runbox ask` puts to the operator."""
