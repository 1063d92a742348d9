"""What the commands of the menus do, where no one pane does it."""
