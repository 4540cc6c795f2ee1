package script

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func statusIf(holds bool) Status {
	if holds {
		return Succeeds
	}
	return Fails
}

func not(status Status) Status {
	if status == Undecided {
		return Undecided
	}
	return statusIf(status == Fails)
}

func either(a, b Status) Status {
	switch {
	case a == Succeeds || b == Succeeds:
		return Succeeds
	case a == Fails && b == Fails:
		return Fails
	}
	return Undecided
}

// test decides the expression of [[ ]].
func (x *expander) test(expression syntax.TestExpr) Status {
	operand := func(side syntax.TestExpr) string {
		if word, isWord := side.(*syntax.Word); isWord {
			return x.text(word)
		}
		return Unknown
	}
	switch e := expression.(type) {
	case *syntax.ParenTest:
		return x.test(e.X)
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return not(x.test(e.X))
		}
		return decide([]string{e.Op.String(), operand(e.X)})
	case *syntax.BinaryTest:
		switch e.Op {
		case syntax.OrTest:
			return either(x.test(e.X), x.test(e.Y))
		case syntax.AndTest:
			return not(either(not(x.test(e.X)), not(x.test(e.Y))))
		case syntax.TsMatch, syntax.TsMatchShort:
			return matches(operand(e.X), operand(e.Y))
		case syntax.TsNoMatch:
			return not(matches(operand(e.X), operand(e.Y)))
		}
		return decide([]string{operand(e.X), e.Op.String(), operand(e.Y)})
	}
	return decide([]string{operand(expression)})
}

// decide decides the arguments of the test command.
func decide(args []string) Status {
	switch {
	case len(args) > 1 && args[0] == "!":
		return not(decide(args[1:]))
	case len(args) == 1:
		return not(equal(args[0], ""))
	case len(args) == 2 && args[0] == "-n":
		return not(equal(args[1], ""))
	case len(args) == 2 && args[0] == "-z":
		return equal(args[1], "")
	case len(args) != 3:
		return Undecided
	}
	switch args[1] {
	case "=", "==":
		return equal(args[0], args[2])
	case "!=":
		return not(equal(args[0], args[2]))
	}
	if args[0] == nonZero && args[2] == "0" {
		args = []string{"1", args[1], "0"}
	}
	a, errA := strconv.Atoi(args[0])
	b, errB := strconv.Atoi(args[2])
	order := cmp.Compare(a, b)
	holds, known := map[string]bool{"-eq": order == 0, "-ne": order != 0, "-lt": order < 0, "-le": order <= 0, "-gt": order > 0, "-ge": order >= 0}[args[1]]
	if errA != nil || errB != nil || !known {
		return Undecided
	}
	return statusIf(holds)
}

func equal(a, b string) Status {
	switch {
	case a == nonZero && b == "0", a == "0" && b == nonZero:
		return Fails
	case !IsKnown(a + b):
		return Undecided
	}
	return statusIf(a == b)
}

// matches decides a pattern of case or [[ ]], as far as that takes no matching.
func matches(text, pattern string) Status {
	switch {
	case pattern == "*":
		return Succeeds
	case !strings.ContainsAny(pattern, "*?[("):
		return equal(text, pattern)
	case text == "" && IsKnown(pattern) && strings.Trim(pattern, "*") != "" && !strings.Contains(pattern, "("):
		return Fails
	}
	return Undecided
}
