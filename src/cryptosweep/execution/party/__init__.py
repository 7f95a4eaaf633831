"""Separate parties: one algorithm a command, with keys and ciphertexts in files. docs/party.md is the manual."""
