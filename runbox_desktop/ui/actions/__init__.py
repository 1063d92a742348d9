"""The table of actions, and the menus and keys that are made from it."""
