package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	wholeNumber = regexp.MustCompile(`^\+?(\d{1,9})(?:[.,]00?)?$`)
	// A comma before three digits could mark decimals or thousands.
	decimalNumber = regexp.MustCompile(`^\+?(\d{1,9}(\.\d*|,\d\d?)?|\.\d+)$`)
	durationPart  = regexp.MustCompile(`^([\d.,]+)\s*([a-z]+)[\s,]*`)
)

var timeUnits = map[time.Duration][]string{
	time.Millisecond: {"ms", "millisecond", "milliseconds"},
	time.Second:      {"s", "sec", "secs", "second", "seconds"},
	time.Minute:      {"m", "min", "mins", "minute", "minutes"},
	time.Hour:        {"h", "hr", "hrs", "hour", "hours"},
	24 * time.Hour:   {"d", "day", "days"},
}

func whole(s string) (int, bool) {
	match := wholeNumber.FindStringSubmatch(strings.TrimSpace(s))
	if match == nil {
		return 0, false
	}
	i, err := strconv.Atoi(match[1])
	return i, err == nil
}

func decimal(s string) (float64, bool) {
	s = strings.TrimSpace(s)
	f, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return f, err == nil && decimalNumber.MatchString(s)
}

// limit reads a count, which may be followed by its unit, as in "30 days".
func limit(unit string) valueParser[int] {
	return func(s string) (int, error) {
		s = strings.ToLower(s)
		count, ok := whole(strings.TrimSuffix(strings.TrimSuffix(s, unit+"s"), unit))
		if !ok {
			return 0, fmt.Errorf("must be a whole number of %ss in plain digits, or 0 for no limit, not %.40q", unit, s)
		}
		return count, nil
	}
}

func megabytes(s string) (int, error) {
	s = strings.ToLower(s)
	if number, ok := strings.CutSuffix(s, "gb"); ok {
		if gigabytes, ok := decimal(number); ok && gigabytes >= 0.001 {
			return int(gigabytes * 1000), nil
		}
	}
	if count, ok := whole(strings.TrimSuffix(s, "mb")); ok {
		return count, nil
	}
	return 0, fmt.Errorf("must be a size such as 500 MB or 2 GB, or 0 for no limit, not %.40q", s)
}

func monitor(s string) (int, error) {
	number, ok := whole(s)
	if !ok || number < 1 {
		return 0, fmt.Errorf("must be the number of a monitor, counted from 1, not %.40q", s)
	}
	return number, nil
}

func dollars(s string) (float64, error) {
	s = strings.ToLower(s)
	amount, ok := decimal(strings.NewReplacer("$", "", "usd", "").Replace(s))
	if !ok {
		return 0, fmt.Errorf("must be an amount in US dollars such as 5.00, or 0 for no limit, not %.40q", s)
	}
	return amount, nil
}

func duration(s string) (time.Duration, error) {
	s = strings.ToLower(s)
	if bare, ok := decimal(s); ok {
		if bare != 0 {
			return 0, fmt.Errorf("needs a unit; write %[1]ss for seconds or %[1]sm for minutes", s)
		}
		return 0, nil
	}
	var total float64
	for rest := s; rest != ""; {
		length, size := leadingDuration(rest)
		if size == 0 {
			return 0, fmt.Errorf("must be a length of time such as 90s, 10 min or 1h30m, or 0 for none, not %.40q", s)
		}
		total, rest = total+length, rest[size:]
	}
	if total > float64(365*24*time.Hour) {
		return 0, errors.New("is longer than a year; write 0 for no timeout")
	}
	return time.Duration(total), nil
}

// leadingDuration reads one number and its unit. The size is 0 if there is none.
func leadingDuration(s string) (nanoseconds float64, size int) {
	match := durationPart.FindStringSubmatch(s)
	if match == nil {
		return 0, 0
	}
	count, ok := decimal(match[1])
	for unit, names := range timeUnits {
		if ok && slices.Contains(names, match[2]) {
			return count * float64(unit), len(match[0])
		}
	}
	return 0, 0
}
