package chrome

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
)

// hasKeyringCookies reports whether a browser's cookie database holds a value that
// only the keyring's key opens. Those of the basic store begin with v10, and the
// others with a later version. A file that cannot be read may hold one.
//
// It goes through the rows of SQLite's file format itself, since a driver would add
// megabytes to the program to compare three bytes.
func hasKeyringCookies(path string) bool {
	const fileHeader, tableLeaf, leafHeader = 100, 13, 8
	data, err := os.ReadFile(path)
	if err != nil || len(data) < fileHeader {
		return err != nil && !errors.Is(err, os.ErrNotExist)
	}
	pageSize := int(binary.BigEndian.Uint16(data[16:]))
	if pageSize < 512 {
		pageSize = 1 << 16 // which the header writes as 1
	}
	for page := range slices.Chunk(data, pageSize) {
		if len(page) < pageSize || page[0] != tableLeaf {
			continue
		}
		rows := min(int(binary.BigEndian.Uint16(page[3:])), (pageSize-leafHeader)/2)
		for i := range rows {
			value := firstBlob(skip(page, int(binary.BigEndian.Uint16(page[leafHeader+2*i:]))))
			if bytes.HasPrefix(value, []byte("v1")) && !bytes.HasPrefix(value, []byte("v10")) {
				return true
			}
		}
	}
	return false
}

// firstBlob returns a row from the start of its first blob that is not empty.
func firstBlob(row []byte) []byte {
	_, row = varint(row) // its size
	_, row = varint(row) // its number
	headerSize, types := varint(row)
	values := skip(row, headerSize)
	for body := len(values); len(types) > body; {
		var serialType int
		switch serialType, types = varint(types); {
		case serialType < 12:
			values = skip(values, []int{0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0}[serialType])
		case serialType%2 == 0 && serialType > 12:
			return values
		default:
			values = skip(values, (serialType-12)/2)
		}
	}
	return nil
}

// varint reads a number as SQLite writes it, keeping its lowest 31 bits.
func varint(data []byte) (n int, rest []byte) {
	for i, b := range data {
		if n = n&0xffffff<<7 | int(b&0x7f); b < 0x80 || i == 8 {
			return n, data[i+1:]
		}
	}
	return 0, nil
}

func skip(data []byte, n int) []byte { return data[min(n, len(data)):] }
