package console

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/console/locale"
	"github.com/jackfield-mcp/jackfield/internal/doctor"
)

const doctorPath = "/settings/doctor"

func (c *console) addDoctor() {
	c.handle("GET "+doctorPath, func(ctx context.Context, v *visit) error {
		if err := doctor.Permit(v.actor); err != nil {
			return err
		}
		return v.show(t(ctx, "Doctor"), doctorPage())
	})
	c.handle("POST "+doctorPath, func(ctx context.Context, v *visit) error {
		found, err := v.Doctor.Examine(ctx, v.actor)
		if err != nil {
			return err
		}
		return v.showPart(diagnosis(found))
	})
}

var checkLabels = map[doctor.Check]phrase{
	doctor.Database: "Database", doctor.MasterKey: "Master key", doctor.PublicURL: "Public URL", doctor.Proxy: "Proxy", doctor.Streaming: "Streaming",
	doctor.Certificate: "Certificate", doctor.Replica: "Replica", doctor.Server: "Server", doctor.Model: "Model",
}

func problemIn(ctx context.Context, f doctor.Finding) string {
	if locale.Knows(f.Format) {
		return sentence(ctx, t(ctx, phrase(f.Format), f.Args...))
	}
	return sentence(ctx, f.Problem)
}
