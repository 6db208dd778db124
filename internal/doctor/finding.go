// Package doctor examines an install, and says what to do about whatever is wrong.
// Most checks need no running Jackfield, so that the command line can make them too.
package doctor

import (
	"fmt"
	"slices"
)

// Status is how a check went.
type Status string

// The statuses. Only a failure makes a report bad.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Check is what was looked at.
type Check string

// The checks.
const (
	Settings    Check = "settings"
	Database    Check = "database"
	MasterKey   Check = "master_key"
	Running     Check = "running"
	PublicURL   Check = "public_url"
	Proxy       Check = "proxy"
	Streaming   Check = "streaming"
	Certificate Check = "certificate"
	Replica     Check = "replica"
	Server      Check = "server"
	Model       Check = "model"
)

// Finding is one result. It holds no secret.
type Finding struct {
	Check   Check  `json:"check" enum:"settings,database,master_key,running,public_url,proxy,streaming,certificate,replica,server,model"`
	Subject string `json:"subject" doc:"Which one: a name, a path or an address."`
	Status  Status `json:"status" enum:"ok,warning,failed,skipped"`
	Problem string `json:"problem,omitempty"`
	Advice  string `json:"advice,omitempty" doc:"What to do."`

	// Format and Args made the problem, so that it can be made in another language.
	Format string `json:"-"`
	Args   []any  `json:"-"`
}

// Diagnosis is the result of all checks.
type Diagnosis struct {
	OK       bool      `json:"ok" doc:"Whether nothing failed."`
	Findings []Finding `json:"findings" nullable:"false"`
}

// Diagnose sums findings up.
func Diagnose(findings []Finding) Diagnosis {
	return Diagnosis{OK: !slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Failed }), Findings: findings}
}

// Ailment is a way in which a check can go wrong. Its problem is a format.
type Ailment struct {
	Check           Check
	Status          Status
	Problem, Advice string
}

// Of finds the ailment in a subject.
func (a Ailment) Of(subject string, args ...any) Finding {
	return Finding{a.Check, subject, a.Status, fmt.Sprintf(a.Problem, args...), a.Advice, a.Problem, args}
}

// Well is the finding that nothing is wrong with a subject.
func (c Check) Well(subject string) Finding { return Finding{Check: c, Subject: subject, Status: OK} }

// orWell returns what was found wrong, or else that nothing is.
func (c Check) orWell(subject string, found []Finding) []Finding {
	if len(found) == 0 {
		return []Finding{c.Well(subject)}
	}
	return found
}
