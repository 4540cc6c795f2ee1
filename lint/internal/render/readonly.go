package render

import (
	"reflect"
	"unsafe"
)

// readOnlyMaps are the maps of a chart's defaults that coalesced values may share in place of a copy:
// those without a null, which every Helm version takes as they are. Nothing may write to them.
type readOnlyMaps map[unsafe.Pointer]bool

func address(values map[string]any) unsafe.Pointer { return reflect.ValueOf(values).UnsafePointer() }

func (f readOnlyMaps) has(values map[string]any) bool { return f[address(values)] }

// addNested adds the maps inside values, and reports whether values itself could be shared too.
// Global values are left out, since Helm lets subcharts change them in place.
func (f readOnlyMaps) addNested(values map[string]any) bool {
	plain := true
	for key, value := range values {
		switch nested, isMap := value.(map[string]any); {
		case value == nil, key == "global", isMap && !f.addNested(nested):
			plain = false
		case isMap:
			f[address(nested)] = true
		}
	}
	return plain
}

// copy copies the maps of values, and shares those that are read-only.
func (f readOnlyMaps) copy(values map[string]any) map[string]any {
	copied := make(map[string]any, len(values))
	for key, value := range values {
		if nested, isMap := value.(map[string]any); isMap && !f.has(nested) {
			value = f.copy(nested)
		}
		copied[key] = value
	}
	return copied
}
