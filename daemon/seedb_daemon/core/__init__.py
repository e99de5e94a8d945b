"""The running command (`Call`) and the state that outlives it (`Daemon`)."""
