package audit

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"strconv"
	"strings"
)

// kind says which table a row is in. The numbers are stored.
type kind byte

const (
	callRow kind = iota
	outcomeRow
	eventRow
)

// rowID names a row: an event by its text, any other by its call's number.
type rowID struct {
	kind   kind
	number int64
	text   string
}

func (id rowID) String() string {
	if id.kind == eventRow {
		return id.text
	}
	return formatID(id.number)
}

// entry is a row as its link lists it. The checksum proves nothing, but once the link's digest has failed, it says which row.
type entry struct {
	rowID
	checksum uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksumOf(encoded []byte) uint32 { return crc32.Checksum(encoded, castagnoli) }

// appendValues encodes columns, as they are given to the database or come from it, so that no two lists are spelt alike.
func appendValues(out []byte, values ...any) []byte {
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			out = append(out, 'n')
		case int64:
			out = binary.AppendVarint(append(out, 'i'), v)
		case string:
			out = append(binary.AppendUvarint(append(out, 's'), uint64(len(v))), v...)
		case []byte:
			out = append(binary.AppendUvarint(append(out, 'b'), uint64(len(v))), v...)
		default:
			out = append(out, '?') // We write no other type.
		}
	}
	return out
}

// routeDigest stands for a route's columns in each of its calls.
func routeDigest(values []any) []byte {
	sum := sha256.Sum256(appendValues(make([]byte, 0, 256), values...))
	return sum[:]
}

// rowSet gathers the rows of one link.
type rowSet struct {
	entries, encoded []byte
	last             int64
}

// add takes a row's columns, of which the first is its id, and for a call its route's digest.
func (s *rowSet) add(k kind, values []any, route []byte) {
	start := len(s.encoded)
	s.encoded = append(appendValues(s.encoded, values...), route...)
	s.entries = append(s.entries, byte(k))
	switch id := values[0].(type) {
	case string:
		s.entries = append(binary.AppendUvarint(s.entries, uint64(len(id))), id...)
	case int64:
		s.entries, s.last = binary.AppendVarint(s.entries, id-s.last), id
	}
	s.entries = binary.LittleEndian.AppendUint32(s.entries, checksumOf(s.encoded[start:]))
}

// entriesOf reads the list of an authentic link, whose MAC vouches for every length.
func entriesOf(l *link) (entries []entry) {
	var last int64
	for r := (reader{content: l.Entries}); r.at < len(r.content); {
		e := entry{rowID: rowID{kind: kind(r.bytes(1)[0])}}
		if e.kind == eventRow {
			e.text = string(r.bytes(int(r.number())))
		} else {
			difference, n := binary.Varint(r.content[r.at:])
			r.at, last = r.at+n, last+difference
			e.number = last
		}
		e.checksum = binary.LittleEndian.Uint32(r.bytes(crc32.Size))
		entries = append(entries, e)
	}
	return entries
}

// table says how the rows of one kind are read.
type table struct {
	log, name, key string
	// from joins the table, as t, to what says whose a row is: the column owner.
	from, owner string
	// columns are those that are chained, in the order in which they are written; route follows them in a call.
	columns, route string
}

const (
	callColumns    = "id, route_id, started_at, request_id, argument_hash, request_bytes, outcome, duration, response_bytes"
	routeColumns   = "id, org_id, member_id, key_id, client, agent, connection_id, connection, tool, writer"
	outcomeColumns = "call_id, outcome, duration, response_bytes"
	eventColumns   = "id, org_id, time, member_id, key_id, action, target, details"
)

var tables = [...]table{
	callRow: {callLog, "calls", "id", "calls t LEFT JOIN call_routes r ON r.id = t.route_id", "r.org_id", callColumns, routeColumns},
	outcomeRow: {
		callLog, "call_outcomes", "call_id",
		"call_outcomes t LEFT JOIN calls c ON c.id = t.call_id LEFT JOIN call_routes r ON r.id = c.route_id", "r.org_id", outcomeColumns, "",
	},
	eventRow: {eventLog, "audit_events", "id", "audit_events t", "t.org_id", eventColumns, ""},
}

// longestList is the most values in one IN.
const longestList = 500

func listOf(ids []int64) string {
	numbers := make([]string, len(ids))
	for i, id := range ids {
		numbers[i] = strconv.FormatInt(id, 10)
	}
	return "(" + strings.Join(numbers, ",") + ")"
}

// inLists calls f with conditions that together select the entries of one kind by the named column.
func inLists(entries []entry, k kind, column string, f func(condition string, args []any) error) error {
	var list []string
	var args []any
	for i, e := range entries {
		switch {
		case e.kind != k:
		case k == eventRow:
			args = append(args, e.text)
			list = append(list, "$"+strconv.Itoa(len(args)))
		default:
			list = append(list, strconv.FormatInt(e.number, 10))
		}
		if len(list) == longestList || len(list) > 0 && i == len(entries)-1 {
			if err := f(column+" IN ("+strings.Join(list, ",")+")", args); err != nil {
				return err
			}
			list, args = list[:0], nil
		}
	}
	return nil
}
