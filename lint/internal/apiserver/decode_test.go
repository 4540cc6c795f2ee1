package apiserver

import (
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/api/apitesting/fuzzer"
	metafuzzer "k8s.io/apimachinery/pkg/apis/meta/fuzzer"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/diff"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestDecodingEqualsThatOfTheServer(t *testing.T) {
	compare := func(text []byte, goType reflect.Type) {
		t.Helper()
		var body map[string]any
		testfiles.Must(t, utiljson.Unmarshal(text, &body))
		// A field that keeps its JSON also keeps the order of its keys.
		text, err := json.Marshal(body)
		testfiles.Must(t, err)
		got, want := reflect.New(goType), reflect.New(goType)
		gotErr, wantErr := decodeInto(body, got.Elem()), utiljson.Unmarshal(text, want.Interface())
		if (gotErr == nil) != (wantErr == nil) || gotErr == nil && !reflect.DeepEqual(got.Interface(), want.Interface()) {
			t.Errorf("%s: got the error %v, want %v; -want +got:\n%s", goType, gotErr, wantErr, diff.Diff(want.Interface(), got.Interface()))
		}
	}
	filler, compared := fuzzer.FuzzerFor(metafuzzer.Funcs, rand.NewSource(1), serializer.NewCodecFactory(scheme())), 0
	for kind, goType := range scheme().AllKnownTypes() {
		if strategies()[kind.Kind] == nil || kind.Version == runtime.APIVersionInternal {
			continue
		}
		object := reflect.New(goType).Interface()
		filler.MaxDepth(12).Fill(object)
		// Random bytes are not always the JSON that a field wants.
		if text, err := json.Marshal(object); err == nil {
			compare(text, goType)
			compared++
		}
	}
	if compared < 40 {
		t.Errorf("only %d kinds were compared", compared)
	}
	for _, text := range []string{
		podWith("activeDeadlineSeconds: 1.5", ""), podWith("priority: 3000000000", ""), podWith("hostPID: yes!", ""), podWith("nodeSelector: {a: null}", ""),
		podWith("tolerations: [null], HostIPC: true", "resources: {limits: {cpu: 1, memory: null}}"), podWith("volumes: {}", ""),
		widgetCRD("{properties: {a: {type: array, items: {type: number, minimum: 1, default: 2}}}}"),
	} {
		o := parse(t, text)
		asJSON, err := json.Marshal(o.Body)
		testfiles.Must(t, err)
		compare(asJSON, goTypeOf(kindOf(o)))
	}
}
