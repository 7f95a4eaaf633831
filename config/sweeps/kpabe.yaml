# Every measured and computed item of the lattice ABE paper. The largest point streams 14 GB through the scratch disk.
# The points come from the published rows, through config/published/kpabe.yaml.
include: ["kpabe:*"]
