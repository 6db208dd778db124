package audit

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
)

// A stored block is its format, its four lengths, its words, its tables and columns in turn, and a checksum.
// Package gob would spare this file, but takes several times as long to read a column.
const blockFormat = 1

var errDamaged = errors.New("a block of the call log's index is damaged; delete the rows of call_blocks, to build it again")

func (b *block) encode() []byte {
	out := append(make([]byte, 0, 16*len(b.ids)), blockFormat)
	for _, length := range []int{len(b.words), len(b.callers), len(b.targets), len(b.ids)} {
		out = binary.AppendUvarint(out, uint64(length))
	}
	for _, word := range b.words {
		out = append(binary.AppendUvarint(out, uint64(len(word))), word...)
	}
	for _, t := range slices.Concat(b.callers, b.targets) {
		out = appendShorts(out, t[:])
	}
	for _, column := range b.shortColumns() {
		out = appendShorts(out, column)
	}
	out = append(out, b.outcome...)
	var previous int64
	for i, id := range b.ids {
		// Ids follow the clock, so both differences are small.
		out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(id-previous)), uint64(id-b.started[i]))
		previous = id
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out))
}

func (b *block) shortColumns() [][]uint16 { return [][]uint16{b.caller, b.agent, b.target, b.latency} }

func appendShorts(out []byte, values []uint16) []byte {
	for _, value := range values {
		out = binary.LittleEndian.AppendUint16(out, value)
	}
	return out
}

// decodeBlock reads what encode wrote: the checksum vouches for every length and position.
func decodeBlock(content []byte) (*block, error) {
	end := len(content) - crc32.Size
	if end < 1 || content[0] != blockFormat || binary.LittleEndian.Uint32(content[end:]) != crc32.ChecksumIEEE(content[:end]) {
		return nil, errDamaged
	}
	r := reader{content: content, at: 1}
	words, callers, targets, calls := r.number(), r.number(), r.number(), r.number()
	b := &block{
		words: make([]string, words), callers: make([]triple, callers), targets: make([]triple, targets),
		ids: make([]int64, calls), started: make([]int64, calls),
		caller: make([]uint16, calls), agent: make([]uint16, calls), target: make([]uint16, calls), latency: make([]latencyBin, calls),
	}
	for i := range b.words {
		b.words[i] = string(r.bytes(int(r.number())))
	}
	for _, triples := range [][]triple{b.callers, b.targets} {
		for i := range triples {
			t := r.bytes(6)
			triples[i] = triple{binary.LittleEndian.Uint16(t), binary.LittleEndian.Uint16(t[2:]), binary.LittleEndian.Uint16(t[4:])}
		}
	}
	for _, column := range b.shortColumns() {
		r.shorts(column)
	}
	b.outcome = slices.Clone(r.bytes(int(calls)))
	var id int64
	for i := range b.ids {
		id += r.number()
		b.ids[i], b.started[i] = id, id-r.number()
	}
	if calls > 0 {
		b.earliest, b.latest = slices.Min(b.started), slices.Max(b.started)
	}
	return b, nil
}

type reader struct {
	content []byte
	at      int
}

func (r *reader) bytes(n int) []byte {
	r.at += n
	return r.content[r.at-n : r.at]
}

func (r *reader) number() int64 {
	value, n := binary.Uvarint(r.content[r.at:])
	r.at += n
	return int64(value)
}

func (r *reader) shorts(into []uint16) {
	from := r.bytes(2 * len(into))
	for i := range into {
		into[i] = binary.LittleEndian.Uint16(from[2*i:])
	}
}
