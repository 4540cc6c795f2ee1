package values

// Assignment is one --set argument that chartguard adds to the user's values.
type Assignment struct {
	Key, Value string
	// Guessed is set if the value is made up, so that the chart may rightly fail on it.
	Guessed bool
}

func (a Assignment) String() string { return a.Key + "=" + a.Value }

// Arguments writes assignments as --set takes them.
func Arguments(assignments []Assignment) []string {
	arguments := make([]string, len(assignments))
	for i, assignment := range assignments {
		arguments[i] = assignment.String()
	}
	return arguments
}
