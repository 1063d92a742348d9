"""Words, numbers, colours, marker shapes and layout, without Qt."""
