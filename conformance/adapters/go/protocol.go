// curveproof's adapter protocol on stdin and stdout. Log to stderr only.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"time"
)

// Inputs are one case's values, decoded from hex. That of "hash" is its name.
type Inputs map[string][]byte

func (c Inputs) Bytes(name string) []byte {
	return c[name]
}

// Skip is returned for an input that cannot be put to the library.
type Skip string

// Fault is returned when anything else goes wrong. It always fails the case.
type Fault string

// An Operation returns []byte, a bool, a Skip or a Fault. It rejects by returning an error or by
// a deliberate panic; a panic of the runtime, such as a bad index, is a Fault.
type Operation func(curve string, c Inputs) any

type request struct {
	Op, Curve string
	Timed     bool
	Cases     []map[string]string
}

func decode(fields map[string]string) Inputs {
	c := Inputs{}
	for name, text := range fields {
		if name == "hash" {
			c[name] = []byte(text)
		} else {
			c[name], _ = hex.DecodeString(text)
		}
	}
	return c
}

func call(operation Operation, curve string, c Inputs) (out any) {
	defer func() {
		if cause := recover(); cause != nil {
			out = fmt.Errorf("%v", cause)
			if _, fault := cause.(runtime.Error); fault {
				out = Fault(fmt.Sprint(cause))
			}
		}
	}()
	if operation == nil {
		return nil
	}
	return operation(curve, c)
}

func result(returned any) map[string]any {
	switch out := returned.(type) {
	case nil:
		return map[string]any{"error": "the operation is not written, or returned nothing"}
	case []byte:
		return map[string]any{"out": hex.EncodeToString(out)}
	case Skip:
		return map[string]any{"skip": out}
	case Fault:
		return map[string]any{"error": out}
	case error:
		return map[string]any{"reject": out.Error()}
	default:
		return map[string]any{"out": out}
	}
}

// All cases are read before any is run, so that reading one cannot affect its time.
func answerBatch(operation Operation, r request) []map[string]any {
	cases := make([]Inputs, len(r.Cases))
	for i, fields := range r.Cases {
		cases[i] = decode(fields)
	}
	returned, times := make([]any, len(cases)), make([]time.Duration, len(cases))
	for i, c := range cases {
		started := time.Now()
		returned[i] = call(operation, r.Curve, c)
		times[i] = time.Since(started)
	}
	results := make([]map[string]any, len(cases))
	for i := range cases {
		results[i] = result(returned[i])
		if r.Timed {
			results[i]["ns"] = times[i].Nanoseconds()
		}
	}
	return results
}

// Serve takes the operations by the catalogue's name of the curve, then by their own.
func Serve(name, version string, curves map[string]map[string]Operation) {
	supports := map[string][]string{}
	for curve, operations := range curves {
		for op := range operations {
			supports[curve] = append(supports[curve], op)
		}
	}
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); ; {
		var r request
		if in.Decode(&r) != nil {
			return
		}
		reply := map[string]any{"name": name, "version": version, "supports": supports, "timing": true}
		if r.Op != "hello" {
			reply = map[string]any{"results": answerBatch(curves[r.Curve][r.Op], r)}
		}
		if out.Encode(reply) != nil {
			return
		}
	}
}
