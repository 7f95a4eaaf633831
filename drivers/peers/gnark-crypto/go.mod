module adapter

go 1.26

require (
	foreign v0.0.0
	github.com/consensys/gnark-crypto v0.21.0
)

require (
	github.com/bits-and-blooms/bitset v1.24.6 // indirect
	golang.org/x/sys v0.47.0 // indirect
)

replace foreign => ../common/go
