"""The MCP server: each tool is a command."""
