package emulator

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

func (t functionTable) addDurations() {
	lenient := func(value any) time.Duration {
		duration, _ := toDuration(value)
		return duration
	}
	t.add("mustToDuration", toDuration)
	for name, unit := range map[string]time.Duration{
		"Nanoseconds": time.Nanosecond, "Microseconds": time.Microsecond, "Milliseconds": time.Millisecond,
	} {
		t.add("duration"+name, func(value any) int64 { return int64(lenient(value) / unit) })
	}
	for name, unit := range map[string]time.Duration{
		"Seconds": time.Second, "Minutes": time.Minute, "Hours": time.Hour, "Days": 24 * time.Hour, "Weeks": 7 * 24 * time.Hour,
	} {
		t.add("duration"+name, func(value any) float64 { return float64(lenient(value)) / float64(unit) })
	}
	t.add("durationRoundTo", func(value, unit any) time.Duration { return lenient(value).Round(lenient(unit)) })
	t.add("durationTruncateTo", func(value, unit any) time.Duration { return lenient(value).Truncate(lenient(unit)) })
}

// toDuration reads Go's form of a duration, or a number of seconds.
func toDuration(value any) (time.Duration, error) {
	text := strings.TrimSpace(fmt.Sprint(value))
	if duration, err := time.ParseDuration(text); err == nil {
		return duration, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if nanoseconds := seconds * float64(time.Second); err == nil && math.Abs(nanoseconds) < math.MaxInt64 {
		return time.Duration(nanoseconds), nil
	}
	return 0, fmt.Errorf("could not parse duration %q", text)
}
