"""What holds for every command: the policy, approvals, the audit, `--once` and confinement."""
