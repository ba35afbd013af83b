"""The ways in for an agent: MCP, and Anthropic's computer-use tool."""
