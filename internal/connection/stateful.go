package connection

import "github.com/jackfield-mcp/jackfield/internal/wire"

// KeepsState reports whether a request may depend on earlier ones in the same session or process, or whether that is not known yet.
func (s *Server) KeepsState() bool { return s.isProcess() || s.Dialect().Revision != wire.Stateless }
