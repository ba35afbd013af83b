"""The MCP server, and the fitting of its results to what clients take."""
