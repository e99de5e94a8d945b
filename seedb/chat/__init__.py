"""seedb's own agent: a client of the daemon, in which a language model calls the MCP tools."""
