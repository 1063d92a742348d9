"""What the panes show: the project, the slots, the selection and the questions."""
