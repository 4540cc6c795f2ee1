package output

import (
	"encoding/xml"
	"io"
	"strings"
)

// maxJUnitText keeps the file under GitLab's 30 MB, though escaping may make text five times as long.
const maxJUnitText = 5 << 20

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int          `xml:"line,attr,omitempty"`
	Failure *junitResult `xml:"failure"`
	Error   *junitResult `xml:"error"`
	Skipped *junitResult `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitResult struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// A character reference means the same to an XML reader, and nothing to a CI runner.
var xmlLogCommands = strings.NewReplacer("##[", "##&#91;", "##vso[", "##vso&#91;")

// writeJUnit writes a test case for the run, one for each finding and one for each thing skipped.
// Only a finding that fails the run fails its case.
func writeJUnit(w io.Writer, o Outcome) error {
	run := junitCase{Class: "chartguard", Name: "the run is completed", Output: o.checked()}
	if o.Failure != nil {
		run.Error = &junitResult{Message: OneLine(o.Failure.Error()), Text: failureText(o.Failure)}
	}
	cases := []junitCase{run}
	repo := findRepository()
	for _, f := range o.mostSevereFirst() {
		at := repo.locate(site(f))
		c := junitCase{Class: OneLine(f.Chart), Name: OneLine(joined(": ", f.Rule, objectName(f.Object))), File: OneLine(at.File), Line: at.Line}
		if o.FailCriteria.Fails(f) {
			c.Failure = &junitResult{Message: headline(f), Type: string(f.Severity), Text: diagnostic(f)}
		} else {
			c.Output = diagnostic(f)
		}
		cases = append(cases, c)
	}
	for _, s := range o.Report.Skipped {
		cases = append(cases, junitCase{Class: OneLine(s.Chart), Name: "not checked", Skipped: &junitResult{Message: OneLine(s.Reason)}})
	}

	encoded, err := xml.MarshalIndent(junitReport{Suite: newSuite(cases)}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+xmlLogCommands.Replace(string(encoded))+"\n")
	return err
}

func newSuite(cases []junitCase) junitSuite {
	const markup = 100
	suite, names, size := junitSuite{Name: "chartguard"}, map[string]uniqueNames{}, 0
	for i, c := range cases {
		size += markup + len(c.Class) + len(c.Name) + len(c.File) + len(c.Output)
		for _, result := range []*junitResult{c.Failure, c.Error, c.Skipped} {
			if result != nil {
				size += len(result.Message) + len(result.Text)
			}
		}
		if size > maxJUnitText {
			suite.Cases[0].Output += " " + omittedNote(len(cases)-i)
			break
		}
		switch {
		case c.Failure != nil:
			suite.Failures++
		case c.Error != nil:
			suite.Errors++
		case c.Skipped != nil:
			suite.Skipped++
		}
		if names[c.Class] == nil {
			names[c.Class] = uniqueNames{}
		}
		c.Name = names[c.Class].name(c.Name)
		suite.Cases = append(suite.Cases, c)
	}
	suite.Tests = len(suite.Cases)
	return suite
}
