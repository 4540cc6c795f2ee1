package fetch

import "io"

// capped returns a stream that fails once it has given more than limit bytes.
func capped(stream io.Reader, what string, limit int64) io.Reader {
	return &cappedReader{io.LimitedReader{R: stream, N: limit + 1}, tooLarge(what, limit)}
}

type cappedReader struct {
	stream  io.LimitedReader
	overrun error
}

func (c *cappedReader) Read(buffer []byte) (int, error) {
	n, err := c.stream.Read(buffer)
	if c.stream.N == 0 {
		return 0, c.overrun
	}
	return n, err
}
