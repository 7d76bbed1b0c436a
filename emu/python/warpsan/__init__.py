"""Adapts Python's GPU frameworks to warpsan's runtime. docs/internals/python.md says how."""
