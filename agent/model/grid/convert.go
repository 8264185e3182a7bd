package grid

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"chaperone/agent/model/internal/service"
)

// A scale converts a coordinate along an axis: 0 is across, and 1 down.
type scale func(value float64, axis int) (int, error)

func toPixels(size image.Point) scale {
	return func(value float64, axis int) (int, error) {
		length := []int{size.X, size.Y}[axis]
		switch {
		case length == 0:
			return 0, errors.New("take a screenshot before you give coordinates")
		case value >= 0 && value <= side:
			return min(int(value*float64(length)/side), length-1), nil
		}
		return 0, fmt.Errorf("%v is outside the screenshot; coordinates go from 0 to %d", value, side)
	}
}

func toGrid(size image.Point) scale {
	return func(value float64, axis int) (int, error) {
		return onGrid(int(value), []int{size.X, size.Y}[axis]), nil
	}
}

func onGrid(pixel, length int) int { return (pixel*side + length - 1) / max(length, 1) }

// convert rescales every coordinate in a call's arguments, and in its steps.
// What is malformed in another way is left for the agent to refuse.
func convert(args json.RawMessage, by scale) (json.RawMessage, error) {
	fields, ok := decode[map[string]json.RawMessage](args)
	if !ok {
		return args, nil
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var err error
		switch value := fields[name]; strings.ToLower(name) {
		case "x", "start_x":
			fields[name], err = by.number(value, 0)
		case "y", "start_y":
			fields[name], err = by.number(value, 1)
		case "region":
			fields[name], err = each(value, func(i int, v json.RawMessage) (json.RawMessage, error) { return by.number(v, i%2) })
		case "steps":
			fields[name], err = each(value, func(_ int, step json.RawMessage) (json.RawMessage, error) { return convert(step, by) })
		case "args":
			fields[name], err = convert(value, by)
		}
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(fields)
}

func (by scale) number(value json.RawMessage, axis int) (json.RawMessage, error) {
	if string(value) == "null" {
		return value, nil
	}
	n, err := strconv.ParseFloat(string(service.Unquoted(value)), 64)
	if err != nil {
		return nil, fmt.Errorf("a coordinate must be one number from 0 to %d, not %.40s", side, value)
	}
	scaled, err := by(n, axis)
	return json.RawMessage(strconv.Itoa(scaled)), err
}

func each(list json.RawMessage, change func(int, json.RawMessage) (json.RawMessage, error)) (_ json.RawMessage, err error) {
	items, ok := decode[[]json.RawMessage](service.Unquoted(list))
	if !ok {
		return list, nil
	}
	for i, item := range items {
		if items[i], err = change(i, item); err != nil {
			return nil, err
		}
	}
	return json.Marshal(items)
}

func decode[T map[string]json.RawMessage | []json.RawMessage](data []byte) (value T, ok bool) {
	err := json.Unmarshal(data, &value)
	return value, err == nil && len(value) > 0
}
