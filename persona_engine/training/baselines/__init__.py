"""The paper's own systems, for comparison. Nothing that answers questions imports this."""
