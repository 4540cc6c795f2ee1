// Package review compares the values of a render with what the templates did with them, and finds the keys that do
// not have the effect that they seem to have: misspelt, repeated, of the wrong type, or printed in another form.
//
// It works from what the emulator recorded. What no render has read, it looks up in the chart's outline.
package review
