package model

import (
	"cmp"
	"net/url"
)

// ChartRef names a chart in a chart repository or an OCI registry.
type ChartRef struct {
	// Repository is an http, https or oci URL, without the chart's name. It may hold credentials.
	Repository string
	Name       string
	// Version is a version, a range, an OCI tag or an OCI digest. If empty, it is the newest that is no prerelease.
	Version string
	// PlainHTTP is set if the registry has no TLS.
	PlainHTTP bool
}

// Address is the repository without what may be secret in it.
func (r ChartRef) Address() string {
	address, err := url.Parse(r.Repository)
	if err != nil {
		return "an invalid URL"
	}
	address.User, address.RawQuery = nil, ""
	return address.String()
}

// String names the chart for people.
func (r ChartRef) String() string {
	name := r.Name + " " + cmp.Or(r.Version, "(newest)")
	if r.Repository == "" {
		return name
	}
	return name + " from " + r.Address()
}
