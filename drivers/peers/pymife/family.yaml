python: schemes.py
packages: [pymife==0.0.14, fastecdsa==3.0.1, gmpy2==2.3.2, numpy==2.6.0, pycryptodome==4.8.1]
candidates: candidates.py
