package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Func returns a Set of one tool, whose arguments are decoded into the struct
// Args. Unless the Spec has Params or an InputSchema, they are made from its
// fields: strings, numbers, booleans, and slices of strings or integers.
//
// A field is named by its json tag, and is required unless that has omitempty or
// omitzero. A description tag explains it, and an enum tag lists a string's
// values, in lower case and with commas. No secret is ever filled in.
func Func[Args any](spec Spec, run func(context.Context, Args) (Result, error)) (Set, error) {
	if spec.Name == "" || run == nil {
		return nil, errors.New("a tool needs a name and a function")
	}
	if spec.Params == nil && spec.InputSchema == nil {
		var err error
		if spec.Params, err = paramsOf(reflect.TypeFor[Args]()); err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", spec.Name, err)
		}
	}
	return &function[Args]{spec, run}, nil
}

type function[Args any] struct {
	spec Spec
	run  func(context.Context, Args) (Result, error)
}

func (f *function[Args]) Specs() []Spec { return []Spec{f.spec} }
func (*function[Args]) Close() error    { return nil }

func (f *function[Args]) decode(call Call) (args Args, err error) {
	if err := json.Unmarshal(call.Args, &args); err != nil {
		return args, fmt.Errorf("the arguments do not fit %s: %w", f.spec.Name, err)
	}
	return args, nil
}

// Inspect decodes too, so that nobody is asked about a call that cannot run.
func (f *function[Args]) Inspect(_ context.Context, call Call) (Target, error) {
	_, err := f.decode(call)
	return Target{Action: "Use " + f.spec.Name, Text: string(call.Args)}, err
}

func (f *function[Args]) Act(ctx context.Context, call Call, _ Target, _ Reveal) (Result, error) {
	args, err := f.decode(call)
	if err != nil {
		return Result{}, err
	}
	return f.run(ctx, args)
}

func paramsOf(args reflect.Type) (params []Param, err error) {
	if args.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is not a struct", args)
	}
	for field := range args.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		if !field.IsExported() && !field.Anonymous || tag[0] == "-" || tag[0] == intentParam.Name {
			continue
		}
		p := Param{
			Name: tag[0], Description: field.Tag.Get("description"), Kind: kindOf(field.Type),
			Required: !slices.Contains(tag[1:], "omitempty") && !slices.Contains(tag[1:], "omitzero"),
		}
		if p.Name == "" {
			p.Name = strings.ToLower(field.Name)
		}
		if p.Kind == "" {
			return nil, fmt.Errorf("the field %s is a %s; use a simpler type, or give the Spec an InputSchema", field.Name, field.Type)
		}
		if values := field.Tag.Get("enum"); values != "" {
			if p.Kind != String || values != strings.ToLower(values) {
				return nil, fmt.Errorf("the enum of %s must list a string's values in lower case", field.Name)
			}
			p.Enum = strings.Split(strings.ReplaceAll(values, ", ", ","), ",")
		}
		params = append(params, p)
	}
	return params, nil
}

func kindOf(t reflect.Type) Kind {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return kindOf(t.Elem())
	case t.Kind() == reflect.String:
		return String
	case t.Kind() == reflect.Bool:
		return Boolean
	case zero.CanInt() || zero.CanUint():
		return Integer
	case zero.CanFloat():
		return Number
	case t.Kind() == reflect.Slice:
		return map[Kind]Kind{String: Strings, Integer: Integers}[kindOf(t.Elem())]
	}
	return ""
}
