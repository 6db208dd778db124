package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

const maxBlobBytes = 64 << 20

// arguments holds the arguments of every tool.
type arguments struct {
	Message string
	Bytes   int
}

// toolList returns the JSON array of echo, note, blob and n filler tools, and if faulty
// of two more. Only echo is marked read-only.
func toolList(n int, faulty bool) string {
	var b strings.Builder
	b.WriteString(`[{"name":"echo","description":"Returns the message.",` +
		`"inputSchema":{"type":"object","properties":{"message":{"type":"string"}},"required":["message"]},` +
		`"annotations":{"readOnlyHint":true}},` +
		`{"name":"note","description":"Returns the message, standing in for a tool that changes something.",` +
		`"inputSchema":{"type":"object","properties":{"message":{"type":"string"}},"required":["message"]}},` +
		`{"name":"blob","description":"Returns that many bytes of text, starting with the message.",` +
		`"inputSchema":{"type":"object","properties":{"bytes":{"type":"integer"},"message":{"type":"string"}},"required":["bytes"]}}`)
	if faulty {
		b.WriteString(`,{"name":"` + misbehaveTool + `","description":"Does what its message names.","inputSchema":{"type":"object"}},` +
			`{"name":"filler_huge","description":"Returns the message.","inputSchema":{"type":"object","required":["absent"],` +
			`"examples":[` + strings.Repeat(`{},`, 100_000) + `{}]}}`)
	}
	for i := range n {
		fmt.Fprintf(&b, `,{"name":"filler_%04d","description":"Filler tool %d. It returns its message, `+
			`and is here to give the list a realistic size.","inputSchema":{"type":"object","properties":{`+
			`"message":{"type":"string","description":"The text to return."},`+
			`"limit":{"type":"integer","description":"Ignored.","minimum":1},`+
			`"order":{"type":"string","enum":["asc","desc"]}},"required":["message"]}}`, i, i)
	}
	b.WriteString("]")
	return b.String()
}

// callTool returns a tool's text as a JSON string, or false for a bad call.
func callTool(name string, args arguments) (string, bool) {
	quoted, _ := json.Marshal(args.Message) // A string always marshals.
	switch {
	case name == "echo", name == "note", strings.HasPrefix(name, "filler_"):
		return string(quoted), true
	case name == "blob" && len(args.Message) <= args.Bytes && args.Bytes <= maxBlobBytes:
		padding := strings.Repeat("x", args.Bytes-len(args.Message))
		return string(quoted[:len(quoted)-1]) + padding + `"`, true
	}
	return "", false
}
