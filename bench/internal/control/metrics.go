package control

import (
	"fmt"
	"strconv"
	"strings"
)

// SumSeries adds up a counter over all its labels, in Prometheus's text format.
func SumSeries(metrics, name string) (int, error) {
	var sum float64
	for line := range strings.Lines(metrics) {
		if !strings.HasPrefix(line, name+"{") && !strings.HasPrefix(line, name+" ") {
			continue
		}
		fields := strings.Fields(line)
		value, err := strconv.ParseFloat(fields[len(fields)-1], 64)
		if err != nil {
			return 0, fmt.Errorf("metric %s: %w", name, err)
		}
		sum += value
	}
	return int(sum), nil
}
