"""The running process: setting Django up, then serving it under Daphne."""
