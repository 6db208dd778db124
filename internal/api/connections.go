package api

import (
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// withUsers completes a connection with what only the agents know.
func withUsers[In any](s *server, handle handler[In, connection.View]) handler[In, connection.View] {
	return func(ctx cx, a actor, in *In) (connection.View, error) {
		view, err := handle(ctx, a, in)
		if err != nil {
			return view, err
		}
		one := []connection.View{view}
		err = s.Agents.FillUsedBy(ctx, a, one)
		return one[0], err
	}
}

func (s *server) addConnectionsOf(path, command, whose string, personal bool) {
	reply(s, op("POST "+path, command+" create", "Connect a server "+whose+", and probe it", created),
		withUsers(s, func(ctx cx, a actor, in *body[connection.Fields]) (connection.View, error) {
			return s.Connections.Create(ctx, a, personal, in.Body)
		}))
	reply(s, op("GET "+path, command+" list", "List the servers connected "+whose), func(ctx cx, a actor, in *connection.Filter) (db.Page[connection.View], error) {
		page, err := s.Connections.List(ctx, a, personal, *in)
		if err != nil {
			return page, err
		}
		return page, s.Agents.FillUsedBy(ctx, a, page.Items)
	})
}

func (s *server) addConnections() {
	s.addConnectionsOf("/mcp-connections", "connections", "for the organization", false)
	s.addConnectionsOf("/me/mcp-connections", "accounts", "with your own account", true)
	reply(s, op("GET /mcp-connections/{id}", "connections get", "Show a connection"),
		withUsers(s, func(ctx cx, a actor, in *ByID) (connection.View, error) { return s.Connections.Get(ctx, a, in.ID) }))
	reply(s, op("PATCH /mcp-connections/{id}", "connections update", "Change a connection"),
		withUsers(s, func(ctx cx, a actor, in *idAnd[connection.Fields]) (connection.View, error) {
			return s.Connections.Update(ctx, a, in.ID, in.Body)
		}))
	act(s, op("DELETE /mcp-connections/{id}", "connections delete", "Delete a connection, from its agents too"), func(ctx cx, a actor, in *ByID) error {
		return s.Connections.Delete(ctx, a, in.ID)
	})
	reply(s, op("POST /mcp-connections/{id}/test", "connections test", "Ask a connection's server again"),
		withUsers(s, func(ctx cx, a actor, in *ByID) (connection.View, error) { return s.Connections.Test(ctx, a, in.ID) }))
	reply(s, op("GET /mcp-connections/{id}/calls", "connections calls", "List a connection's calls, newest first"),
		func(ctx cx, a actor, in *idPage) (db.Page[audit.Record], error) {
			return s.Connections.Calls(ctx, a, s.Log, in.ID, in.Paging)
		})
	reply(s, op("GET /mcp-connections/{id}/sharing", "connections sharing", "Show who may bind and use a connection"),
		func(ctx cx, a actor, in *ByID) (identity.Sharing, error) { return s.Connections.Sharing(ctx, a, in.ID) })
	reply(s, op("PUT /mcp-connections/{id}/sharing", "connections share", "Replace who may bind and use a connection"),
		func(ctx cx, a actor, in *idAnd[identity.Sharing]) (identity.Sharing, error) {
			return s.Connections.Share(ctx, a, in.ID, in.Body)
		})
}

func (s *server) addSecrets() {
	reply(s, op("GET /secrets", "secrets list", "List the named secrets, the unfilled ones first"),
		func(ctx cx, a actor, in *db.Paging) (db.Page[connection.Secret], error) {
			return s.Connections.Secrets(ctx, a, *in)
		})
	reply(s, op("GET /secrets/{name}", "secrets get", "Show which hosts get a secret, or wait for it"),
		func(ctx cx, a actor, in *ByName) (connection.Secret, error) {
			return s.Connections.Secret(ctx, a, in.Name)
		})
	reply(s, op("PUT /secrets/{name}", "secrets fill", "Give a secret its value"),
		func(ctx cx, a actor, in *nameAnd[connection.Filling]) (connection.Secret, error) {
			return s.Connections.Fill(ctx, a, in.Name, in.Body)
		})
	act(s, op("DELETE /secrets/{name}", "secrets delete", "Delete a secret's value"), func(ctx cx, a actor, in *ByName) error {
		return s.Connections.DeleteSecret(ctx, a, in.Name)
	})
}
