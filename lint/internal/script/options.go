package script

import (
	"slices"
	"strings"
)

// commandLine is a program's arguments, sorted into options and operands.
type commandLine struct {
	// options holds the values of each option by its name with the dashes. One that takes no value has "true".
	options  map[string][]string
	operands []string
}

// parseArguments reads arguments in the manner of getopt. valued lists the options that take a value.
// A flag library will not do, since it must know all options to tell one's value from an operand.
func parseArguments(args []string, valued string) commandLine {
	line, takesValue := commandLine{options: map[string][]string{}}, strings.Fields(valued)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if len(args[i]) < 2 || args[i][0] != '-' {
			line.operands = append(line.operands, args[i])
			continue
		}
		name, value, hasValue := strings.Cut(args[i], "=")
		if !strings.HasPrefix(name, "--") && !slices.Contains(takesValue, name) {
			// Letters may run together, and the first that takes a value has the rest.
			for at := 1; at < len(args[i]); at++ {
				if name, value = "-"+args[i][at:at+1], args[i][at+1:]; slices.Contains(takesValue, name) {
					break
				}
				line.options[name] = []string{"true"}
			}
			hasValue = value != ""
		}
		if !hasValue {
			if value = "true"; slices.Contains(takesValue, name) && i+1 < len(args) {
				i++
				value = args[i]
			}
		}
		line.options[name] = append(line.options[name], value)
	}
	return line
}

// option returns the value of the first of some options that is given, or "".
func (c commandLine) option(names ...string) string {
	for _, name := range names {
		if values := c.options[name]; len(values) > 0 {
			return values[len(values)-1]
		}
	}
	return ""
}

func (c commandLine) operand(index int) string {
	if index < len(c.operands) {
		return c.operands[index]
	}
	return ""
}

// afterOptions returns the arguments from the first operand on.
func afterOptions(args []string, valued string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(strings.Fields(valued), args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}
