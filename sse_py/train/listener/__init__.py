"""Training the listener, which says what was really said."""
