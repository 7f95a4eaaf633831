python: schemes.py
families: [../compiled]  # its paper also shows the C++ example
