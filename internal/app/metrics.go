package app

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/connection"
)

const (
	durationMetric = "jackfield_call_duration_seconds"
	// personalLabel stands for all personal connections: there is one for each person and service.
	personalLabel = "(personal)"
)

// metrics is what /metrics reports, of this replica alone. No label holds text from a call.
type metrics struct {
	app       *App
	handler   http.Handler
	calls     *prometheus.CounterVec
	durations *prometheus.HistogramVec

	serverUp, sessions, logWritable *prometheus.Desc
}

func newMetrics(a *App) *metrics {
	m := &metrics{
		app: a,
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "jackfield_calls_total", Help: "Tool calls that have ended."},
			[]string{"connection", "outcome"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: durationMetric, Help: "How long tool calls took.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 10),
		}, []string{"connection"}),
		serverUp:    prometheus.NewDesc("jackfield_server_up", "Whether the server last answered.", []string{"connection", "id"}, nil),
		sessions:    prometheus.NewDesc("jackfield_host_sessions", "Open sessions of hosts.", nil, nil),
		logWritable: prometheus.NewDesc("jackfield_call_log_writable", "Whether the call log can be written.", nil, nil),
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m, gauges{a}, m.calls, m.durations, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "jackfield_replicas", Help: "The live replicas that this one knows of, itself included."},
			func() float64 { return float64(1 + len(a.node.Others())) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "jackfield_replica_request_failures_total", Help: "Requests to other replicas that got no response."},
			func() float64 { return float64(a.node.Failures()) }),
	)
	m.handler = promhttp.HandlerFor(prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		families, err := registry.Gather()
		m.forgetGone(families)
		return families, err
	}), promhttp.HandlerOpts{})
	return m
}

// forgetGone drops the series of connections that are no more, now that their last values have been read.
func (m *metrics) forgetGone(families []*dto.MetricFamily) {
	kept := map[string]bool{"": true, personalLabel: true}
	for _, c := range m.app.Connections.Living() {
		kept[c.Name] = true
	}
	for _, family := range families {
		if family.GetName() != durationMetric {
			continue
		}
		for _, series := range family.GetMetric() {
			if name := series.GetLabel()[0].GetValue(); !kept[name] {
				m.calls.DeletePartialMatch(prometheus.Labels{"connection": name})
				m.durations.DeleteLabelValues(name)
			}
		}
	}
}

func (m *metrics) observe(c *connection.Connection, outcome audit.Outcome, took time.Duration) {
	var name string
	if c != nil && c.Scope == connection.Personal {
		name = personalLabel
	} else if c != nil {
		name = c.Name
	}
	m.calls.WithLabelValues(name, outcome.String()).Inc()
	m.durations.WithLabelValues(name).Observe(took.Seconds())
}

func (m *metrics) Describe(out chan<- *prometheus.Desc) {
	out <- m.serverUp
	out <- m.sessions
	out <- m.logWritable
}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	truth := map[bool]float64{true: 1}
	for _, c := range m.app.Connections.Living() {
		if c.Scope != connection.Personal {
			out <- prometheus.MustNewConstMetric(m.serverUp, prometheus.GaugeValue, truth[c.Server.Status().State == connection.OK], c.Name, c.ID)
		}
	}
	out <- prometheus.MustNewConstMetric(m.sessions, prometheus.GaugeValue, float64(m.app.gateway.Sessions()))
	out <- prometheus.MustNewConstMetric(m.logWritable, prometheus.GaugeValue, truth[m.app.Log.Writable()])
}
