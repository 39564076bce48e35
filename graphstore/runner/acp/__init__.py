"""Driving a coding agent over the Agent Client Protocol. Only a run that has one imports this."""
