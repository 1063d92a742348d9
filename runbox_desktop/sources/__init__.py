"""Where items come from, one folder for each kind. None imports another."""
