// The primitives of ../common/bls12_381.hpp, from gnark-crypto.
package main

import (
	"bytes"
	"foreign"
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	bls "github.com/consensys/gnark-crypto/ecc/bls12-381"
	"github.com/consensys/gnark-crypto/ecc/bls12-381/fp"
	"github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func each[In, Out any](values []In, convert func(*In) Out) []Out {
	out := make([]Out, len(values))
	for i := range values {
		out[i] = convert(&values[i])
	}
	return out
}

// read fills each element's numbers, in the order that numbersOf lists them.
func read[T any](argument any, numbersOf func(*T) []*fp.Element) (elements []T) {
	for data := argument.([]byte); len(data) > 0; {
		var element T
		for _, number := range numbersOf(&element) {
			number.SetBytes(data[:fp.Bytes])
			data = data[fp.Bytes:]
		}
		elements = append(elements, element)
	}
	return
}

func readG1(argument any) []bls.G1Affine {
	return read(argument, func(p *bls.G1Affine) []*fp.Element { return []*fp.Element{&p.X, &p.Y} })
}

func readG2(argument any) []bls.G2Affine {
	return read(argument, func(q *bls.G2Affine) []*fp.Element {
		return []*fp.Element{&q.X.A1, &q.X.A0, &q.Y.A1, &q.Y.A0}
	})
}

func chunks(argument any, size int) [][]byte {
	return slices.Collect(slices.Chunk(argument.([]byte), size))
}

func encodeG1(points []bls.G1Affine) []byte {
	return slices.Concat(each(points, (*bls.G1Affine).Marshal)...)
}

func encodeG2(points []bls.G2Affine) []byte {
	return slices.Concat(each(points, (*bls.G2Affine).Marshal)...)
}

func encodeGT(elements []bls.GT) []byte {
	return slices.Concat(each(elements, (*bls.GT).Marshal)...)
}

// ofEach is the primitive that applies the operation to each input.
func ofEach[In, Out any](inputs []In, operation func(*In) Out, encode func([]Out) []byte) foreign.Primitive {
	return foreign.Computed(func() []Out { return each(inputs, operation) }, encode)
}

// decoding gives nothing if decode refuses an element. The library's batched check of G1 is only probabilistic.
func decoding[T any](stored [][]byte, decode func(*T, []byte) bool, encode func([]T) []byte) foreign.Primitive {
	return foreign.Computed(func() []T {
		elements := make([]T, len(stored))
		for i, data := range stored {
			if !decode(&elements[i], data) {
				return nil
			}
		}
		return elements
	}, encode)
}

func g1Multiples(points []bls.G1Affine, k *big.Int) foreign.Primitive {
	jacobian := each(points, func(p *bls.G1Affine) (out bls.G1Jac) { return *out.FromAffine(p) })
	multiple := func(p *bls.G1Jac) (out bls.G1Jac) { return *out.ScalarMultiplication(p, k) }
	return ofEach(jacobian, multiple, func(out []bls.G1Jac) []byte { return encodeG1(bls.BatchJacobianToAffineG1(out)) })
}

func g2Multiples(points []bls.G2Affine, k *big.Int) foreign.Primitive {
	jacobian := each(points, func(q *bls.G2Affine) (out bls.G2Jac) { return *out.FromAffine(q) })
	multiple := func(q *bls.G2Jac) (out bls.G2Jac) { return *out.ScalarMultiplication(q, k) }
	affine := func(q *bls.G2Jac) (out bls.G2Affine) { return *out.FromJacobian(q) }
	return ofEach(jacobian, multiple, func(out []bls.G2Jac) []byte { return encodeG2(each(out, affine)) })
}

func g1Sum(points []bls.G1Affine, scalars [][]byte) foreign.Primitive {
	ks := each(scalars, func(data *[]byte) (k fr.Element) { return *k.SetBytes(*data) })
	return foreign.Computed(
		func() *bls.G1Jac { return must(new(bls.G1Jac).MultiExp(points, ks, ecc.MultiExpConfig{NbTasks: 1})) },
		func(sum *bls.G1Jac) []byte { return new(bls.G1Affine).FromJacobian(sum).Marshal() })
}

func hashes[T any](arguments []any, hash func(message, tag []byte) (T, error), encode func([]T) []byte) foreign.Primitive {
	tag, messages := arguments[0].([]byte), bytes.Split(arguments[1].([]byte), []byte("\n"))
	return ofEach(messages, func(message *[]byte) T { return must(hash(*message, tag)) }, encode)
}

func product(compute func() (bls.GT, error)) foreign.Primitive {
	return foreign.Computed(func() []bls.GT { return []bls.GT{must(compute())} }, encodeGT)
}

func fixedProduct(ps []bls.G1Affine, qs []bls.G2Affine) foreign.Primitive {
	type lines = [2][len(bls.LoopCounter) - 1]bls.LineEvaluationAff
	stored := each(qs, func(q *bls.G2Affine) lines { return bls.PrecomputeLines(*q) })
	scratch := slices.Clone(stored)
	return product(func() (bls.GT, error) {
		copy(scratch, stored) // PairFixedQ overwrites the lines
		return bls.PairFixedQ(ps, scratch)
	})
}

func call(function string, arguments []any) (any, error) {
	switch function {
	case "g1_multiple":
		return g1Multiples(readG1(arguments[0]), new(big.Int).SetBytes(arguments[1].([]byte))), nil
	case "g2_multiple":
		return g2Multiples(readG2(arguments[0]), new(big.Int).SetBytes(arguments[1].([]byte))), nil
	case "g1_sum":
		return g1Sum(readG1(arguments[0]), chunks(arguments[1], fr.Bytes)), nil
	case "hash_to_g1":
		return hashes(arguments, bls.HashToG1, encodeG1), nil
	case "hash_to_g2":
		return hashes(arguments, bls.HashToG2, encodeG2), nil
	case "g1_decode":
		stored := each(readG1(arguments[0]), func(p *bls.G1Affine) []byte { data := p.Bytes(); return data[:] })
		return decoding(stored, func(p *bls.G1Affine, data []byte) bool { return p.Unmarshal(data) == nil }, encodeG1), nil
	case "g2_decode":
		stored := each(readG2(arguments[0]), func(q *bls.G2Affine) []byte { data := q.Bytes(); return data[:] })
		return decoding(stored, func(q *bls.G2Affine, data []byte) bool { return q.Unmarshal(data) == nil }, encodeG2), nil
	case "gt_decode":
		decode := func(element *bls.GT, data []byte) bool {
			return element.SetBytes(data) == nil && element.IsInSubGroup()
		}
		return decoding(chunks(arguments[0], bls.SizeOfGT), decode, encodeGT), nil
	case "final_exponentiation":
		values := each(chunks(arguments[0], bls.SizeOfGT), func(data *[]byte) (value bls.GT) {
			return *must(&value, value.SetBytes(*data))
		})
		return ofEach(values, func(value *bls.GT) bls.GT { return bls.FinalExponentiation(value) }, encodeGT), nil
	case "pairing", "pairing_product":
		ps, qs := readG1(arguments[0]), readG2(arguments[1])
		return product(func() (bls.GT, error) { return bls.Pair(ps, qs) }), nil
	case "pairing_product_fixed":
		return fixedProduct(readG1(arguments[0]), readG2(arguments[1])), nil
	}
	return nil, foreign.ErrUnknown
}

func init() { foreign.Call = call }
func main() {}
