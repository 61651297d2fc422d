"""Councils: several agents, driven by a fixed plan."""
