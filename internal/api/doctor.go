package api

import "github.com/jackfield-mcp/jackfield/internal/doctor"

func (s *server) addDoctor() {
	reply(s, op("POST /doctor", "doctor", "Check the install, and say what to do about whatever is wrong"),
		func(ctx cx, a actor, _ *none) (doctor.Diagnosis, error) { return s.Doctor.Examine(ctx, a) })
}
