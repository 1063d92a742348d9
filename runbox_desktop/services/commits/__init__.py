"""Recording a game as it is at another commit, in a copy that leaves the checkout alone."""
