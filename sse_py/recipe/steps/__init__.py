"""One module for each script in steps/ and local/."""
