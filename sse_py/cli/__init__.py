"""The sse command."""
