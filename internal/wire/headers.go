package wire

import (
	"encoding/base64"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// The HTTP headers of MCP, in canonical form.
const (
	HeaderSession = "Mcp-Session-Id"
	HeaderVersion = "Mcp-Protocol-Version"
	HeaderMethod  = "Mcp-Method"
	HeaderName    = "Mcp-Name"
	HeaderParam   = "Mcp-Param-"
)

const (
	base64Prefix = "=?base64?"
	base64Suffix = "?="
	annotation   = "x-mcp-header"
)

// NameParam returns the parameter that a stateless request repeats in Mcp-Name, or "".
func NameParam(method string) string {
	switch method {
	case ToolsCall, PromptsGet:
		return "name"
	case ResourcesRead:
		return "uri"
	case TasksGet, TasksUpdate, TasksCancel:
		return "taskId"
	}
	return ""
}

// EncodeHeader makes any text safe as the value of Mcp-Name or Mcp-Param-*.
func EncodeHeader(text string) string {
	if isPlain(text) && !isWrapped(text) && text == strings.TrimSpace(text) {
		return text
	}
	return base64Prefix + base64.StdEncoding.EncodeToString([]byte(text)) + base64Suffix
}

// DecodeHeader reverses EncodeHeader.
func DecodeHeader(value string) (text string, ok bool) {
	if !isWrapped(value) {
		return value, isPlain(strings.ReplaceAll(value, "\t", " "))
	}
	decoded, err := base64.StdEncoding.DecodeString(value[len(base64Prefix) : len(value)-len(base64Suffix)])
	return string(decoded), err == nil
}

func isPlain(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
}

func isWrapped(s string) bool {
	rest, ok := strings.CutPrefix(s, base64Prefix)
	return ok && strings.HasSuffix(rest, base64Suffix)
}

// ParamHeaders lists the arguments of one tool that are repeated in headers.
type ParamHeaders []paramHeader

type paramHeader struct {
	header string
	path   []string
}

// ParamHeadersOf reads the x-mcp-header annotations of an input schema. A tool
// whose annotations break the rules must not be offered over stateless HTTP.
func ParamHeadersOf(schema Raw) (ParamHeaders, error) {
	var headers ParamHeaders
	err := headers.collect(schema, nil, true)
	return headers, err
}

// collect walks a schema; direct says that only "properties" led to it.
func (p *ParamHeaders) collect(schema Raw, path []string, direct bool) error {
	if !Mentions(schema, annotation) {
		return nil
	}
	for _, element := range ArrayOf(schema) {
		if err := p.collect(element, nil, false); err != nil {
			return err
		}
	}
	o := ObjectOf(schema)
	for _, m := range o {
		var err error
		switch {
		case m.Name == annotation:
			err = p.add(o, path, direct)
		case IsSchemaMap(m.Name):
			for _, named := range ObjectOf(m.Value) {
				if err == nil {
					err = p.collect(named.Value, append(slices.Clip(path), named.Name), direct && m.Name == "properties")
				}
			}
		case !IsSchemaData(m.Name):
			err = p.collect(m.Value, nil, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *ParamHeaders) add(property Object, path []string, direct bool) error {
	name := property.Text(annotation)
	header := http.CanonicalHeaderKey(HeaderParam + name)
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return fmt.Errorf("%s %.40q is not a header name", annotation, name)
	case !direct || len(path) == 0:
		return fmt.Errorf("%s %.40q is not on a plain property", annotation, name)
	case !isHeaderType(property.Get("type")):
		return fmt.Errorf("%s %.40q is not on a string, integer or boolean", annotation, name)
	case slices.ContainsFunc(*p, func(other paramHeader) bool { return other.header == header }):
		return fmt.Errorf("%s %.40q is used twice", annotation, name)
	}
	*p = append(*p, paramHeader{header, path})
	return nil
}

// isHeaderType accepts a primitive type, alone or beside null.
func isHeaderType(t Raw) bool {
	if types := slices.DeleteFunc(ArrayOf(t), func(v Raw) bool { return StringOf(v) == "null" }); len(types) == 1 {
		t = types[0]
	}
	return slices.Contains([]string{"string", "integer", "boolean"}, StringOf(t))
}

// value returns the argument that the header repeats, as text.
func (h paramHeader) value(arguments Raw) (text string, isNumber, ok bool) {
	v := arguments
	for _, name := range h.path {
		v = ObjectOf(v).Get(name)
	}
	switch v.Kind() {
	case '"':
		return StringOf(v), false, true
	case 't', 'f':
		return string(v), false, true
	case '0':
		return decimal(string(v)), true, true
	}
	return "", false, false
}

// decimal spells 42.0 and 4.2e1 as 42.
func decimal(number string) string {
	if strings.ContainsAny(number, "xX") { // ParseFloat also reads hexadecimal.
		return number
	}
	if f, err := strconv.ParseFloat(number, 64); err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return strconv.FormatInt(int64(f), 10)
	}
	return number
}

// Build returns the headers for a call with these arguments.
func (p ParamHeaders) Build(arguments Raw) http.Header {
	if len(p) == 0 {
		return nil
	}
	header := http.Header{}
	for _, h := range p {
		if text, _, ok := h.value(arguments); ok {
			header[h.header] = []string{EncodeHeader(text)}
		}
	}
	return header
}

// Check reports a header that is missing, or disagrees with the arguments.
func (p ParamHeaders) Check(header http.Header, arguments Raw) *Error {
	for _, h := range p {
		want, isNumber, present := h.value(arguments)
		values := header[h.header]
		if !present && len(values) == 0 {
			continue
		}
		if present && len(values) == 1 {
			got, ok := DecodeHeader(values[0])
			if ok && (got == want || isNumber && decimal(got) == want) {
				continue
			}
		}
		return NewError(CodeHeaderMismatch, "The %s header must match the argument %q.", h.header, strings.Join(h.path, "."))
	}
	return nil
}

// SetStreamHeaders declares a response an event stream, which proxies must neither keep, compress nor buffer.
func SetStreamHeaders(set func(name, value string)) {
	set("Content-Type", SSEType)
	set("Cache-Control", "no-store, no-transform")
	set("X-Accel-Buffering", "no")
}
