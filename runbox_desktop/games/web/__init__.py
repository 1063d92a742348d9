"""Games that run in a browser. The page's end is in resources/web."""
