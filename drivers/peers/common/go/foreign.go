// Package foreign is the Go side of foreign.hpp. A panic ends the process, and so its point.
package foreign

// #include <stdbool.h>
// #include <stddef.h>
// #include <stdint.h>
import "C"

import (
	"bytes"
	"errors"
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// Call is set by the adapter, and makes an object from others.
var Call func(function string, arguments []any) (any, error)

// ErrUnknown is for a function that the adapter lacks.
var ErrUnknown = errors.New("the adapter has no such function")

// Primitive is an operation to time, with the result of its last run.
type Primitive struct {
	Run    func()
	Result func() []byte
}

// Computed is the primitive that times compute, and whose result is encode of what that gave.
func Computed[T any](compute func() T, encode func(T) []byte) Primitive {
	var last T
	return Primitive{func() { last = compute() }, func() []byte { return encode(last) }}
}

// MasterKeys is what setup makes.
type MasterKeys struct{ Public, Secret any }

func init() { runtime.GOMAXPROCS(1) }

func handleOf(object any) C.uintptr_t { return C.uintptr_t(cgo.NewHandle(object)) }
func objectOf(handle C.uintptr_t) any { return cgo.Handle(handle).Value() }

func call(function string, arguments []any) (any, error) {
	switch function {
	case "result":
		return arguments[0].(Primitive).Result(), nil
	case "public_key":
		return arguments[0].(MasterKeys).Public, nil
	case "secret_key":
		return arguments[0].(MasterKeys).Secret, nil
	}
	return Call(function, arguments)
}

//export peer_bytes
func peer_bytes(data *byte, size C.size_t) C.uintptr_t {
	return handleOf(bytes.Clone(unsafe.Slice(data, size)))
}

//export peer_call
func peer_call(function *C.char, handles *C.uintptr_t, count C.size_t, failed *C.bool) C.uintptr_t {
	var arguments []any
	for _, handle := range unsafe.Slice(handles, count) {
		arguments = append(arguments, objectOf(handle))
	}
	object, err := call(C.GoString(function), arguments)
	if *failed = err != nil; *failed {
		return handleOf([]byte(err.Error()))
	}
	return handleOf(object)
}

//export peer_run
func peer_run(primitive C.uintptr_t) { objectOf(primitive).(Primitive).Run() }

//export peer_size
func peer_size(handle C.uintptr_t) C.size_t { return C.size_t(len(objectOf(handle).([]byte))) }

//export peer_copy
func peer_copy(handle C.uintptr_t, out *byte) {
	data := objectOf(handle).([]byte)
	copy(unsafe.Slice(out, len(data)), data)
}

//export peer_free
func peer_free(object C.uintptr_t) { cgo.Handle(object).Delete() }
