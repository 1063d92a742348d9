"""Moving the presses of a tape: how much leeway each has, and the nearest timing that reaches a goal."""
