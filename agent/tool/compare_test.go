package tool

import (
	"reflect"
	"slices"
	"testing"
)

func TestCompareNoticesEveryFieldButPicturesAndEvidence(t *testing.T) {
	for field := range reflect.TypeFor[Target]().Fields() {
		if slices.Contains([]string{"Frame", "Detail", "Evidence"}, field.Name) {
			continue
		}
		var now Target
		value := reflect.ValueOf(&now).Elem().FieldByIndex(field.Index)
		if value.Type() == reflect.TypeFor[Context]() {
			value = value.FieldByName("Title")
		}
		for value.Kind() == reflect.Struct {
			value = value.Field(0)
		}
		switch value.Kind() {
		case reflect.Bool:
			value.SetBool(true)
		case reflect.String:
			value.SetString("other")
		case reflect.Pointer:
			value.Set(reflect.New(value.Type().Elem()))
		case reflect.Slice:
			value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		default:
			value.Set(reflect.ValueOf(1).Convert(value.Type()))
		}
		if Compare(Target{}, now) == 0 || Compare(now, now) != 0 {
			t.Errorf("Compare does not go by %s", field.Name)
		}
	}
}

func TestHazardThatHasGoneIsNoChange(t *testing.T) {
	shown := Target{Name: "Pay", Password: true, Warnings: []string{"One.", "Two."}}
	if changes := Compare(shown, Target{Name: "Pay now", Warnings: []string{"Two."}}); changes != Renamed {
		t.Errorf("the changes are %b, want only %b", changes, Renamed)
	}
}
