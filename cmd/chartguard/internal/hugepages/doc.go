// Package hugepages asks Linux to back the start of the heap with huge pages, which many systems do only on request.
// A short run otherwise spends a fifth of its time on page faults.
//
// Go initialises packages in the order of their paths once their imports are done. This one imports not even os, and
// so acts before the others have filled any of the heap.
package hugepages
