// Package vault holds the master key and what is derived from it: an AEAD that
// seals data to its context, and keyed digests.
package vault

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"hash"
	"sync"

	"github.com/tink-crypto/tink-go/v2/aead/subtle"
)

const keyBytes = 32

// ErrBroken is returned for data that was altered, or sealed under another key or context.
var ErrBroken = errors.New("sealed data does not open")

// Vault seals and digests.
type Vault struct {
	aead *subtle.XChaCha20Poly1305
	// digestKey is stored, sealed, so that digests stay comparable when the master key is rotated.
	digestKey   []byte
	replicaSeed []byte
}

// New returns the vault of a 32-byte master key.
func New(master []byte) (*Vault, error) {
	if len(master) != keyBytes {
		return nil, fmt.Errorf("a master key has %d bytes, not %d", keyBytes, len(master))
	}
	aead, err := subtle.NewXChaCha20Poly1305(derive(master, "seal"))
	return &Vault{aead: aead, digestKey: derive(master, "digests"), replicaSeed: derive(master, "replicas")}, err
}

// ReplicaSeed returns the 32 bytes by which replicas know each other.
func (v *Vault) ReplicaSeed() []byte { return v.replicaSeed }

func derive(secret []byte, purpose string) []byte {
	key, err := hkdf.Key(sha256.New, secret, nil, "jackfield "+purpose, keyBytes)
	if err != nil {
		panic(err) // Only an oversized length fails.
	}
	return key
}

// Seal encrypts plain so that it opens only with the same context.
func (v *Vault) Seal(plain []byte, context ...string) string {
	sealed, err := v.aead.Encrypt(plain, associated(context))
	if err != nil {
		panic(err) // Only a plaintext near the size of the address space fails.
	}
	return base64.RawURLEncoding.EncodeToString(sealed)
}

// Open reverses Seal.
func (v *Vault) Open(sealed string, context ...string) ([]byte, error) {
	data, err := base64.RawURLEncoding.Strict().DecodeString(sealed)
	// The decoder skips line breaks, which would give one seal many spellings.
	if err != nil || len(sealed) != base64.RawURLEncoding.EncodedLen(len(data)) {
		return nil, ErrBroken
	}
	plain, err := v.aead.Decrypt(data, associated(context))
	if err != nil {
		return nil, ErrBroken
	}
	return plain, nil
}

func associated(context []string) []byte { return fmt.Appendf(nil, "%q", context) }

// Digester makes keyed digests: equal inputs can be recognised, but a guess
// cannot be tested without the master key.
type Digester struct{ macs sync.Pool }

// Digester returns the digester for one purpose.
func (v *Vault) Digester(purpose string) *Digester {
	key := derive(v.digestKey, "digest "+purpose)
	return &Digester{sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
}

// Sum returns the HMAC-SHA-256 of data.
func (d *Digester) Sum(data []byte) []byte {
	mac := d.macs.Get().(hash.Hash)
	defer d.macs.Put(mac)
	mac.Reset()
	mac.Write(data)
	return mac.Sum(nil)
}
