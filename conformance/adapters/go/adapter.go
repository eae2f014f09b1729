// Go's standard library: crypto/elliptic, crypto/ecdsa and crypto/ed25519.
package main

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"math/big"
	"runtime"
)

var curves = map[string]elliptic.Curve{
	"secp224r1": elliptic.P224(), "secp256r1": elliptic.P256(),
	"secp384r1": elliptic.P384(), "secp521r1": elliptic.P521(),
}

func point(curve string, data []byte) (x, y *big.Int) {
	if x, y = elliptic.Unmarshal(curves[curve], data); x == nil {
		x, y = elliptic.UnmarshalCompressed(curves[curve], data)
	}
	if x == nil {
		panic("Unmarshal refused the point")
	}
	return x, y
}

// A reader decodes the named input as a point.
type reader = func(string) (x, y *big.Int)

// group makes an operation of a function whose result is a point.
func group(f func(elliptic.Curve, reader, Inputs) (x, y *big.Int)) Operation {
	return func(curve string, c Inputs) any {
		read := func(name string) (x, y *big.Int) { return point(curve, c.Bytes(name)) }
		x, y := f(curves[curve], read, c)
		return elliptic.Marshal(curves[curve], x, y)
	}
}

func publicKey(curve string, c Inputs) *ecdsa.PublicKey {
	x, y := point(curve, c.Bytes("public"))
	return &ecdsa.PublicKey{Curve: curves[curve], X: x, Y: y}
}

func verify(curve string, c Inputs) any {
	sig, size := c.Bytes("sig"), (curves[curve].Params().BitSize+7)/8
	if len(sig) != 2*size {
		return Skip("the library takes r and s, so only the adapter would judge this length")
	}
	r, s := new(big.Int).SetBytes(sig[:size]), new(big.Int).SetBytes(sig[size:])
	return ecdsa.Verify(publicKey(curve, c), c.Bytes("digest"), r, s)
}

func sign(curve string, c Inputs) any {
	key := &ecdsa.PrivateKey{D: new(big.Int).SetBytes(c.Bytes("private"))}
	key.Curve = curves[curve]
	if key.D.Sign() == 0 || key.D.Cmp(key.Params().N) >= 0 {
		return Skip("a key is a plain struct, so only the adapter would judge its range")
	}
	key.X, key.Y = key.ScalarBaseMult(c.Bytes("private"))
	r, s, err := ecdsa.Sign(rand.Reader, key, c.Bytes("digest"))
	if err != nil {
		panic(err)
	}
	return append(padded(curve, r), padded(curve, s)...)
}

func keygen(curve string, _ Inputs) any {
	key, err := ecdsa.GenerateKey(curves[curve], rand.Reader)
	if err != nil {
		panic(err)
	}
	return append(padded(curve, key.D), elliptic.Marshal(key.Curve, key.X, key.Y)...)
}

func padded(curve string, number *big.Int) []byte {
	return number.FillBytes(make([]byte, (curves[curve].Params().BitSize+7)/8))
}

var nist = map[string]Operation{
	"ecdsa_sign_any": sign,
	"keygen":         keygen,
	"decode": group(func(_ elliptic.Curve, read reader, _ Inputs) (x, y *big.Int) { return read("p") }),
	"double": group(func(e elliptic.Curve, read reader, _ Inputs) (x, y *big.Int) { return e.Double(read("p")) }),
	"add": group(func(e elliptic.Curve, read reader, _ Inputs) (x, y *big.Int) {
		x1, y1 := read("p")
		x2, y2 := read("q")
		return e.Add(x1, y1, x2, y2)
	}),
	"mul": group(func(e elliptic.Curve, read reader, c Inputs) (x, y *big.Int) {
		x, y = read("p")
		return e.ScalarMult(x, y, c.Bytes("k"))
	}),
	"mul_base": group(func(e elliptic.Curve, _ reader, c Inputs) (x, y *big.Int) {
		return e.ScalarBaseMult(c.Bytes("k"))
	}),
	"compress": func(curve string, c Inputs) any {
		x, y := point(curve, c.Bytes("p"))
		return elliptic.MarshalCompressed(curves[curve], x, y)
	},
	"ecdsa_verify":        verify,
	"ecdsa_verify_digest": verify,
	"ecdsa_verify_der": func(curve string, c Inputs) any {
		return ecdsa.VerifyASN1(publicKey(curve, c), c.Bytes("digest"), c.Bytes("sig"))
	},
}

var eddsa = map[string]Operation{
	"eddsa_public": func(_ string, c Inputs) any {
		return []byte(ed25519.NewKeyFromSeed(c.Bytes("private")).Public().(ed25519.PublicKey))
	},
	"eddsa_sign": func(_ string, c Inputs) any {
		return ed25519.Sign(ed25519.NewKeyFromSeed(c.Bytes("private")), c.Bytes("msg"))
	},
	"eddsa_verify": func(_ string, c Inputs) any {
		return ed25519.Verify(c.Bytes("public"), c.Bytes("msg"), c.Bytes("sig"))
	},
}

func main() {
	operations := map[string]map[string]Operation{"edwards25519": eddsa}
	for name := range curves {
		operations[name] = nist
	}
	Serve("Go standard library", runtime.Version(), operations)
}
