package gateway

import (
	"context"
	"net/http"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

func (x *exchange) isStateless(m *wire.Message) bool {
	version := wire.Revision(header(x.r, wire.HeaderVersion))
	if version.HasSessions() && header(x.r, wire.HeaderSession) != "" {
		return false
	}
	return version == wire.Stateless && m.Method != wire.Initialize || m.Body.Object("_meta").Has(wire.MetaVersion)
}

func (x *exchange) serveStateless(m *wire.Message) {
	if m.IsResponse() {
		x.reject(m, refuse(http.StatusBadRequest, wire.CodeInvalidRequest, "In this revision a client sends no responses."))
		return
	}
	if !m.IsRequest() {
		x.out.w.WriteHeader(http.StatusAccepted)
		return
	}
	caller, refused := x.statelessCaller(m)
	var t *toolset.Toolset
	if refused == nil && m.Method == wire.Discover {
		t, refused = x.toolsetToIntroduce(caller)
	} else if refused == nil {
		t, refused = x.toolsetToUse(caller, m)
	}
	if refused != nil {
		x.reject(m, refused)
		return
	}
	x.whereStateIs(m, caller, t, func() { x.answerStateless(m, caller, t) })
}

func (x *exchange) answerStateless(m *wire.Message, caller *call.Caller, t *toolset.Toolset) {
	var response *wire.Message
	switch m.Method {
	case wire.Discover:
		response = &wire.Message{Body: toolset.Cacheable(wire.Object{
			{Name: "supportedVersions", Value: wire.Strings(wire.Revisions)},
			{Name: "capabilities", Value: t.Capabilities(wire.Stateless)},
		}.With("instructions", t.Instructions()), 0)}
	case wire.Listen:
		response = x.listen(caller, t, m)
	default:
		x.out.keepOpen()
		response = x.answer(x.r.Context(), caller, t, m)
	}
	if response.ID = m.ID; response.Error == nil {
		response.Body = stamp(response.Body, x.serverInfo(t))
	}
	x.out.finish(statusOf(response), response)
}

var complete = wire.String(wire.Complete)

// stamp adds what every stateless result carries.
func stamp(result wire.Object, serverInfo wire.Raw) wire.Object {
	meta := result.Object("_meta").With(wire.MetaServerInfo, serverInfo).Raw()
	if result = result.With("_meta", meta); !result.Has("resultType") {
		result = append(result, wire.Member{Name: "resultType", Value: complete})
	}
	return result
}

// statelessCaller reads what a request says of its sender, and checks its headers against its body.
func (x *exchange) statelessCaller(m *wire.Message) (*call.Caller, *refusal) {
	meta := m.Body.Object("_meta")
	mismatch := func(name string) *refusal {
		return refuse(http.StatusBadRequest, wire.CodeHeaderMismatch, "The %s header is missing, or does not match the body.", name)
	}
	matches := func(name, want string) bool {
		got, ok := wire.DecodeHeader(header(x.r, name))
		return ok && got == want && len(x.r.Header[name]) == 1
	}
	version, nameParam := meta.Text(wire.MetaVersion), wire.NameParam(m.Method)
	level := wire.LogLevelOf(meta.Text(wire.MetaLogLevel))
	switch {
	case version == "":
		return nil, refuse(http.StatusBadRequest, wire.CodeInvalidParams, "params._meta needs %s.", wire.MetaVersion)
	case header(x.r, wire.HeaderVersion) != version:
		return nil, mismatch(wire.HeaderVersion)
	case wire.Revision(version) != wire.Stateless:
		return nil, unsupportedVersion(version)
	case meta.Get(wire.MetaCapabilities).Kind() != '{':
		return nil, refuse(http.StatusBadRequest, wire.CodeInvalidParams, "params._meta needs %s.", wire.MetaCapabilities)
	case header(x.r, wire.HeaderMethod) != m.Method:
		return nil, mismatch(wire.HeaderMethod)
	case nameParam != "" && m.Body.Has(nameParam) && !matches(wire.HeaderName, m.Body.Text(nameParam)):
		return nil, mismatch(wire.HeaderName)
	case level == 0 && meta.Has(wire.MetaLogLevel):
		return nil, refuse(http.StatusBadRequest, wire.CodeInvalidParams, "%s is not a log level.", wire.MetaLogLevel)
	}
	host := x.hosts.of(x.actor)
	self := host.read(meta.Get(wire.MetaCapabilities), meta.Get(wire.MetaClientInfo))
	return &call.Caller{
		Caller: connection.Caller{Host: &host.Host, Capabilities: self.capabilities},
		Actor:  x.actor, Client: self.client, Revision: wire.Stateless, LogLevel: level,
		RequestID: x.requestID, Header: x.r.Header, Transport: x.r.Header, Peer: statelessPeer{&x.out, level},
	}, nil
}

func unsupportedVersion(requested string) *refusal {
	r := refuse(http.StatusBadRequest, wire.CodeBadVersion, "Unsupported protocol version.")
	r.Data = wire.Object{{Name: "supported", Value: wire.Strings(wire.Revisions)}, {Name: "requested", Value: wire.String(call.Label(requested))}}.Raw()
	return r
}

// statelessPeer reaches a stateless host through the response to one request.
type statelessPeer struct {
	out   *stream
	level wire.LogLevel
}

func (p statelessPeer) Notify(m *wire.Message) {
	if wanted(m, wire.Stateless, p.level) {
		p.out.send(m)
	}
}

func (statelessPeer) Ask(context.Context, string, wire.Object) (wire.Object, *wire.Error) {
	return nil, wire.NewError(wire.CodeInternal, "This host cannot be asked during this kind of request.")
}

// wanted reports whether a host should get a server's notification.
func wanted(m *wire.Message, revision wire.Revision, level wire.LogLevel) bool {
	switch m.Method {
	case wire.LogMessage: // A stateless host gets logs only by asking for them.
		return (level != 0 || revision != wire.Stateless) && wire.LogLevelOf(m.Body.Text("level")) >= level
	case wire.ElicitationComplete:
		return revision == wire.LastSession
	case wire.SessionTaskUpdated:
		return false
	}
	return true
}
