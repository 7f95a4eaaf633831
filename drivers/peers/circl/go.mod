module adapter

go 1.26

require (
	foreign v0.0.0
	github.com/cloudflare/circl v1.6.5
)

require (
	golang.org/x/crypto v0.54.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
)

replace foreign => ../common/go
