"""The lang folder, LF-MMI and k2's searches. k2's environment imports this."""
