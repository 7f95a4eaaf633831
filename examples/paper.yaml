# A table and a figure of the Python example, the C++ example and our own scheme.
families: [toy]
include: ["note:*"]
