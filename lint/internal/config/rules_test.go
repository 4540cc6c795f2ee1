package config

import "testing"

func TestMatchesKey(t *testing.T) {
	for _, test := range []struct {
		pattern, key string
		want         bool
	}{
		{"image", "image.tag", true},
		{"image.tag", "image", false},
		{"image", "images", false},
		{"*.tag", "image.tag", true},
		{"*.tag", "db.image.tag", false},
		{"labels.*", `labels.example\.com/team`, true},
		{`labels.example\.com/*`, `labels.example\.com/team`, true},
		{"*", "", false},
	} {
		if got := MatchesKey(test.pattern, test.key); got != test.want {
			t.Errorf("MatchesKey(%q, %q) = %v", test.pattern, test.key, got)
		}
	}
}
