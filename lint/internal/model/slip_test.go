package model

import "testing"

func TestSlipOf(t *testing.T) {
	for word, want := range map[string]Slip{
		"Port1": OtherCase, "prot1": SwappedOrLost, "prt1": SwappedOrLost, "porrt1": StrayLetter, "part1": StrayLetter,
		"port1": NoSlip, "port2": NoSlip, "port": NoSlip, "trop1": NoSlip,
	} {
		if got := SlipOf(word, "port1"); got != want {
			t.Errorf("%s: got %d, want %d", word, got, want)
		}
	}
}
