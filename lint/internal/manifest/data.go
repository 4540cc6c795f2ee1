package manifest

import "encoding/base64"

// Entry is the value of one key of a Secret or a ConfigMap.
type Entry struct {
	// Text is the content as a pod would see it. It is empty if Undecodable is set.
	Text string
	// Field is where the manifest writes the value, and in which form.
	Field Field
	// Undecodable is set if the value should be base64 and is not. The API server then refuses the whole object.
	Undecodable bool
}

// Data returns the entries of a Secret or a ConfigMap as the API server would store them, and nil for other kinds.
// A key under stringData overrides the same key under data, a null is an empty value, and line breaks in base64
// are ignored. The map is shared and must not be modified.
func (o *Object) Data() map[string]Entry {
	if o.data == nil {
		return nil
	}
	return o.data()
}

func dataOf(o *Object) map[string]Entry {
	encoded, plain := o.Get("binaryData"), o.Get("data")
	if o.Kind == "Secret" {
		encoded, plain = o.Get("data"), o.Get("stringData")
	}
	entries := map[string]Entry{}
	for _, key := range encoded.Keys() {
		field := encoded.Get(key)
		text, ok := decodeBytes(field)
		entries[key] = Entry{Text: text, Field: field, Undecodable: !ok}
	}
	for _, key := range plain.Keys() {
		field := plain.Get(key)
		entries[key] = Entry{Text: field.Text(), Field: field}
	}
	return entries
}

// decodeBytes reads a field as a JSON decoder reads a []byte: from null, from padded base64, or from a list of bytes.
func decodeBytes(field Field) (text string, ok bool) {
	switch value := field.Value.(type) {
	case nil:
		return "", true
	case string:
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
			return string(decoded), true
		}
	case []any:
		decoded := make([]byte, len(value))
		for i, item := range value {
			number, isNumber := item.(int64)
			if !isNumber || number < 0 || number > 255 {
				return "", false
			}
			decoded[i] = byte(number)
		}
		return string(decoded), true
	}
	return "", false
}
