"""What each command found, and its files. There is one module for each kind of result."""
