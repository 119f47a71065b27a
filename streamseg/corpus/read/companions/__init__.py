"""Texts that run alongside one another, line for line: stress, gold and segmented files.

Blank lines count in neither, so they cannot shift one against the other.
"""
