//go:build !linux

package relaxgc

func useHugePages() {}
