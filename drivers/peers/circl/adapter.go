// The functions of ../common/abe.hpp, from CIRCL's tkn20. A ciphertext is bytes, and so has no store or load.
package main

import (
	"crypto/rand"
	"encoding"
	"foreign"
	"strings"

	"github.com/cloudflare/circl/abe/cpabe/tkn20"
)

func attributesOf(lines []byte) (attributes tkn20.Attributes) {
	values := map[string]string{}
	for name := range strings.SplitSeq(string(lines), "\n") {
		values[name] = "yes"
	}
	attributes.FromMap(values)
	return
}

func load(object encoding.BinaryUnmarshaler, bytes any) (any, error) {
	return object, object.UnmarshalBinary(bytes.([]byte))
}

func call(function string, arguments []any) (any, error) {
	switch function {
	case "setup":
		mpk, msk, err := tkn20.Setup(rand.Reader)
		return foreign.MasterKeys{Public: &mpk, Secret: &msk}, err
	case "keygen":
		key, err := arguments[0].(*tkn20.SystemSecretKey).KeyGen(rand.Reader, attributesOf(arguments[1].([]byte)))
		return &key, err
	case "encrypt":
		var policy tkn20.Policy
		if err := policy.FromString(string(arguments[1].([]byte))); err != nil {
			return nil, err
		}
		return arguments[0].(*tkn20.PublicKey).Encrypt(rand.Reader, policy, arguments[2].([]byte))
	case "decrypt":
		return arguments[0].(*tkn20.AttributeKey).Decrypt(arguments[1].([]byte))
	case "store_public_key", "store_secret_key", "store_function_key":
		return arguments[0].(encoding.BinaryMarshaler).MarshalBinary()
	case "load_public_key":
		return load(new(tkn20.PublicKey), arguments[0])
	case "load_secret_key":
		return load(new(tkn20.SystemSecretKey), arguments[0])
	case "load_function_key":
		return load(new(tkn20.AttributeKey), arguments[0])
	}
	return nil, foreign.ErrUnknown
}

func init() { foreign.Call = call }
func main() {}
