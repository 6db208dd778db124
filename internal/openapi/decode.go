package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/plaintext"
	"github.com/jackfield-mcp/jackfield/internal/wire"
	"github.com/jackfield-mcp/jackfield/internal/yamlfile"
)

// MaxBytes bounds a document, as it is given and as JSON.
const MaxBytes = 32 << 20

const (
	maxNesting   = 256
	maxYAMLNodes = 4 << 20 // counting each use of an anchor
)

// ErrTooLarge refuses a document of more than MaxBytes.
var ErrTooLarge = fault.Field("document", "the document is larger than %d MiB", MaxBytes>>20)

// asJSON returns a JSON or YAML file as compact JSON, with its keys in their order and its numbers as they are written.
func asJSON(file []byte) (wire.Raw, error) {
	if len(file) > MaxBytes {
		return nil, ErrTooLarge
	}
	text := plaintext.Repaired(file)
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, fault.Field("document", "the document is empty")
	case start[0] == '<':
		return nil, fault.Field("document", "this is a web page; give the JSON or YAML file that it shows")
	case start[0] != '{' && start[0] != '/':
		return fromYAML(text)
	}
	document := wire.Raw(text)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](document.Compact()); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.ByteOffset), len(text))], []byte("\n"))
		return nil, fault.Field("document", "the document is not valid JSON, at line %d: %v", line, syntax.Err)
	}
	return document, nil
}

func fromYAML(text []byte) (wire.Raw, error) {
	var root yaml.Node
	switch err := yamlfile.Decode(text, &root); {
	case errors.Is(err, yamlfile.ErrSeveral):
		return nil, fault.Field("document", "the file has more than one YAML document")
	case fault.KindOf(err) != "":
		return nil, fault.Field("document", "the document is empty")
	case err != nil:
		return nil, fault.Field("document", "the document is not valid YAML: %s", err)
	}
	w := yamlWriter{nodesLeft: maxYAMLNodes}
	if w.write(root.Content[0], 0); w.isSpent() {
		return nil, fault.Field("document", "the document is too large or too deep once its anchors are expanded")
	}
	return w.out, nil
}

// yamlWriter writes YAML as JSON. Decoding it into Go values would lose the order of keys, and turn dates into times.
type yamlWriter struct {
	out       []byte
	nodesLeft int
}

func (w *yamlWriter) isSpent() bool { return w.nodesLeft < 0 || len(w.out) > MaxBytes }

// enter returns the node that n stands for, or nil once a limit is passed.
func (w *yamlWriter) enter(n *yaml.Node, depth int) *yaml.Node {
	if w.nodesLeft--; depth > maxNesting { // An anchor can contain itself.
		w.nodesLeft = -1
	}
	switch {
	case w.isSpent():
		return nil
	case n.Kind == yaml.AliasNode:
		return n.Alias
	}
	return n
}

func (w *yamlWriter) write(n *yaml.Node, depth int) {
	switch n = w.enter(n, depth); {
	case n == nil:
	case n.Kind == yaml.MappingNode:
		w.out = append(w.out, '{')
		w.writeMembers(n, map[string]bool{}, depth+1)
		w.out = append(w.out, '}')
	case n.Kind == yaml.SequenceNode:
		w.out = append(w.out, '[')
		for i, item := range n.Content {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			w.write(item, depth+1)
		}
		w.out = append(w.out, ']')
	default:
		w.out = append(w.out, scalarOf(n)...)
	}
}

// writeMembers writes a mapping's own members, and then those that it merges and has not overridden.
func (w *yamlWriter) writeMembers(n *yaml.Node, written map[string]bool, depth int) {
	var merged []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		switch key := w.enter(pair[0], depth); {
		case key == nil:
			return
		case key.Tag == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			merged = append(merged, pair[1].Content...)
		case key.Tag == "!!merge":
			merged = append(merged, pair[1])
		case !written[key.Value]:
			if len(written) > 0 {
				w.out = append(w.out, ',')
			}
			written[key.Value], w.out = true, append(append(w.out, wire.String(key.Value)...), ':')
			w.write(pair[1], depth)
		}
	}
	for _, other := range merged {
		if other = w.enter(other, depth); other != nil && other.Kind == yaml.MappingNode {
			w.writeMembers(other, written, depth+1)
		}
	}
}

func scalarOf(n *yaml.Node) wire.Raw {
	switch n.ShortTag() {
	case "!!int", "!!float":
		if written := wire.Raw(n.Value); written.Kind() == '0' && written.IsValid() {
			return written
		}
		fallthrough
	case "!!bool", "!!null":
		var value any
		if n.Decode(&value) == nil {
			if encoded, err := json.Marshal(value); err == nil { // JSON has no infinity.
				return encoded
			}
		}
	}
	return wire.String(n.Value)
}
