// Package locate finds the template line that wrote a field, and the line of a values file that gave it its value. It
// never guesses: what it cannot trace gets a file and no line.
//
// It works on files that are already in memory, and may render a template again to trace it. It reads no file and
// uses no network, and of its neighbours it imports emulator, manifest, model, render, timeline, values and yamlpos.
package locate
