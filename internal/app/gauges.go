package app

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/doctor"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

// gauges are the metrics that are looked up at each scrape. Those from the database are the same on every replica.
type gauges struct{ *App }

// Describe declares nothing, since which of them there are depends on the settings.
func (gauges) Describe(chan<- *prometheus.Desc) {}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	report := func(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("jackfield_"+name, help, nil, labels), kind, value)
	}
	const gauge = prometheus.GaugeValue
	report(gauge, "build_info", "The release that runs.", 1, prometheus.Labels{"version": g.version})
	for name, pool := range map[string]*sqlx.DB{"read": g.db.Read, "write": g.db.Write} {
		report(prometheus.CounterValue, "database_wait_seconds_total", "Time spent queueing for a database connection.",
			pool.Stats().WaitDuration.Seconds(), prometheus.Labels{"pool": name})
	}
	if free, known := doctor.FreeSpace(g.settings.Data); known && g.settings.DatabaseURL == "" {
		report(gauge, "data_free_bytes", "Free space on the SQLite database's disk.", float64(free), nil)
	}
	if leaf := g.servedCertificate(); leaf != nil {
		report(gauge, "certificate_expiry_timestamp_seconds", "When the served TLS certificate expires.", float64(leaf.NotAfter.Unix()), nil)
	}

	w, err := g.workload()
	report(gauge, "database_up", "Whether the database answered this scrape.", map[bool]float64{true: 1}[err == nil], nil)
	if err != nil {
		return
	}
	for status, count := range map[run.Status]float64{run.Running: w.Running, run.Waiting: w.Waiting} {
		report(gauge, "runs_open", "Runs that have not ended.", count, prometheus.Labels{"status": string(status)})
	}
	for status, count := range map[run.Status]float64{run.Completed: w.Completed, run.Failed: w.Failed} {
		report(gauge, "runs_recent", "Of the latest 1,000 runs, those that ended in the last 15 minutes.", count, prometheus.Labels{"status": string(status)})
	}
	report(gauge, "approvals_pending", "Calls that wait for a person.", w.Pending, nil)
	report(gauge, "month_spend_dollars", "What models have cost in this UTC month.", w.Spent/1e9, nil)
}

type workload struct{ Running, Waiting, Completed, Failed, Pending, Spent float64 }

func (g gauges) workload() (workload, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	now := db.Now()
	return db.One[workload](ctx, g.db.Read, "", `
		WITH open AS (SELECT status FROM runs WHERE due_at IS NOT NULL),
		recent AS (SELECT status FROM (SELECT status, ended_at FROM runs ORDER BY id DESC LIMIT 1000) latest WHERE ended_at > $1)
		SELECT (SELECT COUNT(*) FROM open WHERE status = $2) AS running, (SELECT COUNT(*) FROM open WHERE status = $3) AS waiting,
			(SELECT COUNT(*) FROM recent WHERE status = $4) AS completed, (SELECT COUNT(*) FROM recent WHERE status = $5) AS failed,
			(SELECT COUNT(*) FROM approvals WHERE status = $6 AND expires_at > $7) AS pending,
			(SELECT CAST(COALESCE(SUM(cost), 0) AS BIGINT) FROM monthly_spend WHERE month = $8) AS spent`,
		db.Time{Time: now.Add(-15 * time.Minute)}, run.Running, run.Waiting, run.Completed, run.Failed, approval.Pending, now, now.Format("2006-01"))
}
