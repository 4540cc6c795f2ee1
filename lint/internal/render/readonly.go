package render

import (
	"reflect"
	"unsafe"
)

// readOnlyMaps are the maps of a chart's defaults that coalesced values may share in place of a copy. Nothing may
// write to them. The value is true for those without a null, which every Helm version takes as they are.
type readOnlyMaps map[unsafe.Pointer]bool

func address(values map[string]any) unsafe.Pointer { return reflect.ValueOf(values).UnsafePointer() }

func (f readOnlyMaps) has(values map[string]any) bool {
	_, has := f[address(values)]
	return has
}

func (f readOnlyMaps) isWithoutNull(values map[string]any) bool { return f[address(values)] }

// addNested adds the maps inside values, and says whether values itself could be shared too.
// Global values are left out, since Helm lets subcharts change them in place.
func (f readOnlyMaps) addNested(values map[string]any) (canShare, isWithoutNull bool) {
	canShare, isWithoutNull = true, true
	for key, value := range values {
		nested, isMap := value.(map[string]any)
		isShared, isPlain := key != "global", value != nil
		if isMap && isShared && f.has(nested) {
			isPlain = f.isWithoutNull(nested)
		} else if isMap && isShared {
			if isShared, isPlain = f.addNested(nested); isShared {
				f[address(nested)] = isPlain
			}
		}
		canShare, isWithoutNull = canShare && isShared, isWithoutNull && isPlain
	}
	return canShare, isWithoutNull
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
