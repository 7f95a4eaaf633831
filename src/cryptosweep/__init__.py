"""cryptosweep: sweeps advanced encryption schemes over parameter grids."""
