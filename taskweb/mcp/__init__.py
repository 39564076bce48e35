"""The operations as MCP tools, over stdio and over HTTP."""
