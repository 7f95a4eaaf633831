"""Checks a machine or a site, and says how to mend what does not work."""
