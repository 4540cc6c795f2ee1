package model

import (
	"cmp"
	"net/url"
	"strings"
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
	// Without a scheme, the user would be taken for one and the password kept.
	if err != nil || address.Opaque != "" {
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

// CachePrefix begins the path by which reports name a chart that is in a cache: cache:example.com/charts/shop-1.0.0.tgz.
const CachePrefix = "cache:"

// Dependency is one that a chart's folder lists and does not hold, with the place where it was found.
type Dependency struct {
	// Of is the real path of that folder.
	Of string
	// Title is the name with the wanted version and the repository, for people.
	Name, Title string
	// Path is a folder or an archive in the workspace or, if Cached is set, an archive on disk. It is empty if there is none.
	Path, Version string
	Cached        bool
	// Problem says why there is none, or that fetching it failed.
	Problem string
	// CanFetch is set if its repository is known, and Tried if this run has tried that.
	CanFetch, Tried bool
	// IsAbsent is set if the repository has answered that it has no such chart or version.
	IsAbsent bool
	// StandIn is set if Path may not be what `helm dependency build` would get. It says what stands in for what.
	StandIn string
	// Replaces lists the versions of it in charts/ that are not wanted.
	Replaces []string
}

// OCIChart reads oci://HOST/PATH/CHART, which may end in :TAG or @DIGEST.
func OCIChart(address string) ChartRef {
	address = strings.TrimSuffix(address, "/")
	slash := strings.LastIndex(address, "/")
	name, digest, _ := strings.Cut(address[slash+1:], "@")
	name, tag, _ := strings.Cut(name, ":")
	return ChartRef{Repository: address[:max(slash, 0)], Name: name, Version: cmp.Or(digest, tag)}
}
