package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"syscall"

	"github.com/jackfield-mcp/jackfield/internal/doctor"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
)

func (a *App) startDoctor() {
	a.Doctor = doctor.New(doctor.Options{
		Location: a.settings.Database(), MasterKey: a.settings.MasterKey, Vault: a.vault, Log: a.Log, Node: a.node,
		Connections: a.Connections, Models: a.Models, HTTP: a.trusting.HTTP, Certificate: a.servedCertificate, PublicURL: a.URL, Version: a.version,
	})
}

var (
	badSetting = doctor.Ailment{Check: doctor.Settings, Status: doctor.Failed, Problem: "%s", Advice: "Correct that; Jackfield does not start until then."}
	badServer  = doctor.Ailment{Check: doctor.Settings, Status: doctor.Failed, Problem: "%s", Advice: "Correct that entry; until then, Jackfield leaves it out."}
	notRunning = doctor.Ailment{Check: doctor.Running, Status: doctor.Failed, Problem: "nothing listens there",
		Advice: "Start it with jackfield serve. If it runs elsewhere, give the doctor the same flags as serve, or JACKFIELD_URL."}
	cannotListen = doctor.Ailment{Check: doctor.Running, Status: doctor.Failed, Problem: "Jackfield does not answer there, and could not listen: %s",
		Advice: "Stop whatever else has that address, or choose another with --listen. Ports below 1024 need a privilege."}
	strangerListens = doctor.Ailment{Check: doctor.Running, Status: doctor.Failed, Problem: "%s",
		Advice: "Give the doctor the same flags as serve. If something else has that address, choose another with --listen."}
)

// Examine makes the checks that need no key, as a Jackfield with these settings would find things.
// It returns the address at which such a one answers, or "".
func Examine(ctx context.Context, s Settings) (found []doctor.Finding, address string) {
	found = examineSettings(s)
	source, _ := s.readCertificate(slog.New(slog.DiscardHandler))
	stored, v := doctor.Store(ctx, s.Database(), s.MasterKey)
	if found = append(found, stored...); source != nil {
		found = append(found, doctor.Expiry(source.Leaf())...)
	}

	listening, err := net.ResolveTCPAddr("tcp", s.Listen)
	if err != nil {
		return append(found, badSetting.Of("--listen", err.Error())), ""
	}
	if listening.IP == nil {
		listening.IP = net.IPv4zero
	}
	listener, busy := new(net.ListenConfig).Listen(ctx, "tcp", s.Listen)
	if busy == nil {
		_ = listener.Close()
		return append(found, notRunning.Of(s.Listen)), ""
	}
	own := s
	if !s.TLS.On() { // With TLS, only the public URL is sure to fit the certificate.
		own.PublicURL = ""
	}
	ownURL, err := own.publicURL(listening, source)
	options, unusable := Outbound(s.CAFile)
	if err != nil || unusable != nil {
		return found, ""
	}
	client := egress.New(options)
	defer client.CloseIdleConnections()
	address = ownURL.String()
	way, publicURL := doctor.Way(ctx, client, address, v)
	switch {
	case publicURL == "" && !errors.Is(busy, syscall.EADDRINUSE):
		return append(found, cannotListen.Of(s.Listen, busy.Error())), ""
	case publicURL == "" && s.TLS.On():
		return append(found, way...), ""
	case publicURL == "":
		return append(found, strangerListens.Of(address, way[0].Problem)), ""
	case publicURL != address:
		way, _ = doctor.Way(ctx, client, publicURL, v)
	}
	return append(append(found, doctor.Running.Well(s.Listen)), way...), address
}

// examineSettings does with the settings what a start does before it opens the database.
func examineSettings(s Settings) (found []doctor.Finding) {
	quiet := slog.New(slog.DiscardHandler)
	a := &App{settings: s, logger: quiet}
	_, ofProxies := throttle.ParseProxies(s.TrustedProxies)
	if ofProxies != nil {
		ofProxies = fmt.Errorf("--trusted-proxies: %w", ofProxies)
	}
	file, ofFile := loadServers(s.Config)
	_, ofCertificate := s.readCertificate(quiet)
	ofOutbound := a.makeDialers()
	if ofOutbound == nil {
		_, ofOutbound = newMailer(s)
	}
	for _, err := range []error{s.check(), ofProxies, ofFile, ofCertificate, errors.Join(ofOutbound, a.unwind())} {
		if err != nil {
			found = append(found, badSetting.Of("", err.Error()))
		}
	}
	for _, problem := range file.Problems {
		found = append(found, badServer.Of(s.Config, problem.Error()))
	}
	if file.Sandboxes.Problem != "" {
		found = append(found, badServer.Of(s.Config, file.Sandboxes.Problem))
	}
	if found == nil {
		found = append(found, doctor.Settings.Well(s.Config))
	}
	return found
}
