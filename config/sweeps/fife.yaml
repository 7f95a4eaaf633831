# Every measured and computed item of the FIFE thesis, at its own grids.
# The points come from the published rows, through config/published/fife.yaml.
include: ["fife:*"]
