"""One module for each kind of control: how a person sets it, and how to tell that it took the value."""
