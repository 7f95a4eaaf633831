"""Environments, downloads, builds and images."""
