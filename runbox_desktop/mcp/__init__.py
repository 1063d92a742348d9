"""The MCP server, through which a coding agent records, looks and asks."""
