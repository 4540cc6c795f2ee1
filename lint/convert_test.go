package lint

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// fill gives every field a value of its own, so that one that is lost or swapped shows.
func fill(value reflect.Value, count *int) {
	*count++
	switch value.Kind() {
	case reflect.String:
		value.SetString(fmt.Sprint("text", *count))
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int64:
		value.SetInt(int64(*count))
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), count)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
	case reflect.Struct:
		for _, field := range value.Fields() {
			fill(field, count)
		}
	}
}

func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem(), new(int))
	return value
}

func encoded[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	testfiles.Must(t, err)
	return string(text)
}

func TestTheReportLosesNoField(t *testing.T) {
	report, rule := filled[model.Report](), filled[model.Rule]()
	want(t, encoded(t, publicReport(&report)), encoded(t, report))
	want(t, encoded(t, publicRule(rule)), encoded(t, rule))
}

func TestTheRequestLosesNoField(t *testing.T) {
	request := filled[Request]()
	for field, value := range reflect.ValueOf(request.selection()).Fields() {
		if public := reflect.ValueOf(request).FieldByName(field.Name); value.Kind() != reflect.Pointer {
			want(t, value.Interface(), fmt.Sprint(public.Interface()))
		} else if value.IsNil() {
			t.Errorf("%s is not handed on", field.Name)
		}
	}
}
