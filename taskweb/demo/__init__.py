"""A sample plan, and simulated agents that work through it using the real store."""

from taskweb.demo.agents import Simulation
from taskweb.demo.plan import create_plan

__all__ = ["Simulation", "create_plan"]
