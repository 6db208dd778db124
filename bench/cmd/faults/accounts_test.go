package main

import (
	"errors"
	"testing"
)

func TestCompareFindsEachKindOfDiscrepancy(t *testing.T) {
	broke, refused := errors.New("EOF"), errors.New("tool error: "+notRecorded)
	for name, tc := range map[string]struct {
		told               error
		received, recorded []string
		want               discrepancies
	}{
		"all agree":                   {nil, []string{"note"}, []string{"ok"}, discrepancies{changes: 1}},
		"cut off, on the record":      {broke, []string{"note"}, []string{"unknown"}, discrepancies{changes: 1, cutOff: 1}},
		"refused, on the record":      {refused, nil, []string{"refused"}, discrepancies{}},
		"a change with no record":     {broke, []string{"note"}, nil, discrepancies{changes: 1, cutOff: 1, unrecorded: 1}},
		"a read with no record":       {nil, []string{"echo"}, nil, discrepancies{recordLost: 1}},
		"a refusal with no record":    {refused, nil, nil, discrepancies{recordLost: 1}},
		"an answer with no outcome":   {nil, []string{"echo"}, []string{"unknown"}, discrepancies{recordLost: 1}},
		"sent twice":                  {nil, []string{"echo", "echo"}, []string{"ok"}, discrepancies{resent: 1}},
		"recorded twice":              {nil, []string{"echo"}, []string{"ok", "ok"}, discrepancies{doubled: 1}},
		"left running":                {broke, nil, []string{"running"}, discrepancies{running: 1}},
		"ran, and recorded as unsent": {broke, []string{"echo"}, []string{"unavailable"}, discrepancies{cutOff: 1, misreported: 1}},
		"ran, and said to be unsent":  {refused, []string{"echo"}, []string{"unknown"}, discrepancies{cutOff: 1, misreported: 1}},
		"answered without the server": {nil, nil, []string{"ok"}, discrepancies{misreported: 2}},
	} {
		a := accounts{told: map[string]error{"h1": tc.told}, received: map[string][]string{}, recorded: map[string][]string{}}
		if tc.received != nil {
			a.received["h1"] = tc.received
		}
		if tc.recorded != nil {
			a.recorded["h1"] = tc.recorded
		}
		if got := a.compare(); got != tc.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
	}
}

func TestOnlyGrowthAfterTheFirstQuarterFailsASoak(t *testing.T) {
	for name, tc := range map[string]struct {
		goroutines [4]float64
		flat       bool
	}{
		"warming up": {[4]float64{10, 70, 72, 71}, true},
		"leaking":    {[4]float64{60, 70, 80, 90}, false},
	} {
		var samples [][]vitals
		for _, n := range tc.goroutines {
			samples = append(samples, []vitals{{goroutines: n}})
		}
		soak := new(trial)
		if soak.claimFlat(samples); (soak.err == nil) != tc.flat {
			t.Errorf("%s: %v", name, soak.err)
		}
	}
}
