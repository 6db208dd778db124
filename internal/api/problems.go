package api

import (
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// problemOf turns an operation's error into an RFC 9457 problem. fieldsIn begins each field's location.
func (s *server) problemOf(err error, fieldsIn string) *huma.ErrorModel {
	if fault.KindOf(err) == "" {
		s.Logger.Error("a request failed", "error", err)
		err = db.Outage(err)
	}
	status, faults := fault.HTTPStatus(err), fault.All(err)
	problem := &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: "Jackfield failed; its log says why"}
	if len(faults) == 0 {
		return problem
	}
	messages := make([]string, len(faults))
	for i, f := range faults {
		if messages[i] = f.Message; f.Field != "" {
			problem.Errors = append(problem.Errors, &huma.ErrorDetail{Location: fieldsIn + f.Field, Message: f.Message})
		}
	}
	problem.Detail = strings.Join(messages, "; ")
	return problem
}

// withoutEchoes keeps submitted values, which may be secrets, out of validation errors.
func withoutEchoes(_ huma.Context, _ string, v any) (any, error) {
	if problem, ok := v.(*huma.ErrorModel); ok {
		for _, detail := range problem.Errors {
			if detail != nil {
				detail.Value = nil
			}
		}
	}
	return v, nil
}
