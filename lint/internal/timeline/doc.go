// Package timeline lays a case out in time: the order in which Helm, Argo CD or kubectl applies and deletes each
// object, and what it waits for in between. It acts on a [Cluster], which keeps what exists.
//
// Time is a counter. Each create, delete and end of a wait gets the next [Moment], so "does this Secret exist before
// Helm stops waiting for that Job?" is a comparison of two numbers. The steps of a concurrent case are also laid out
// one after the other: ask [Run.UnorderedWith] before comparing moments of different steps.
package timeline
